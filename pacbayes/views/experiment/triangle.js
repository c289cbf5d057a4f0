// Dragging in the triangle of all posteriors.

const FINGER = 20; // pixels by which a touch may miss a mark

/**
 * The three weights at a point, in whole hundredths. The first corner is at the top, the second at the left.
 * @param {Element} triangle
 * @param {PointerEvent} point
 */
function weightsAt(triangle, { clientX, clientY }) {
  const box = triangle.getBoundingClientRect();
  const x = (clientX - box.left) / box.width;
  const y = (clientY - box.top) / box.height;
  /** @type {(share: number, most: number) => number} */
  const hundredths = (share, most) => Math.max(0, Math.min(most, Math.round(100 * share)));
  const first = hundredths(1 - y, 100);
  const second = hundredths((1 + y) / 2 - x, 100 - first);
  return [first, second, 100 - first - second].map((weight) => weight / 100).join();
}

/**
 * @param {Element} element
 * @param {PointerEvent} point
 */
function isOver(element, { clientX, clientY }, margin = 0) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return Math.max(left - clientX, clientX - right, top - clientY, clientY - bottom) <= margin;
}

/** @param {import("pacbayes/app").App} app */
export function listenToTriangle({ root, connection }) {
  /** @type {{ svg: any, start: PointerEvent, gesture: number, mayScroll: boolean, sent?: string } | undefined} */
  let drag;

  /** @param {PointerEvent} event */
  function move(event) {
    if (!drag?.svg.hasPointerCapture(event.pointerId)) return;
    const onStar = isOver(drag.svg.querySelector(".mark-best"), event);
    const value = onStar ? "" : weightsAt(drag.svg.querySelector("[data-simplex]"), event);
    if (value !== drag.sent) connection.send(onStar ? "best" : "posterior", value, { gesture: drag.gesture });
    drag.sent = value;
  }

  root.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
    const target = /** @type {any} */ (event.target);
    if (event.button || !target.matches(".triangle > svg > :is([data-simplex], path)")) return;
    const svg = target.parentNode;
    // A finger that is not on the posterior's mark may be about to scroll.
    const mayScroll = event.pointerType === "touch" && !isOver(svg.querySelector(".mark-posterior"), event, FINGER);
    drag = { svg, start: event, gesture: Math.random(), mayScroll };
    svg.setPointerCapture(event.pointerId);
    if (!mayScroll) move(event);
  });
  root.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    if (!drag) return;
    const isSideways = Math.abs(event.clientX - drag.start.clientX) > Math.abs(event.clientY - drag.start.clientY);
    if (isSideways) drag.mayScroll = false;
    if (!drag.mayScroll) move(event);
  });
  root.addEventListener("pointerup", (/** @type {PointerEvent} */ event) => drag?.mayScroll && move(event)); // a tap
  // Safari ignores touch-action inside an SVG, and the corners around the triangle should still scroll the page.
  root.addEventListener(
    "touchmove",
    (/** @type {PointerEvent} */ event) => drag && !drag.mayScroll && event.preventDefault(),
    { passive: false },
  );
  root.addEventListener("lostpointercapture", () => {
    drag = undefined;
  });
}
