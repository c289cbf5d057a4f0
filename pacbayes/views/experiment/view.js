// Dragging in the triangle, and keeping the editor in sight when a link or a button opens it.

const FINGER = 20; // pixels by which a touch may miss a mark

// The three weights at a point, in whole hundredths. The first corner is at the top, the second at the left.
function weightsAt(triangle, { clientX, clientY }) {
  const box = triangle.getBoundingClientRect();
  const [x, y] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  const clamped = (share, most) => Math.max(0, Math.min(most, Math.round(100 * share)));
  const first = clamped(1 - y, 100);
  const second = clamped((1 + y) / 2 - x, 100 - first);
  return [first, second, 100 - first - second].map((hundredths) => hundredths / 100).join();
}

function isOver(element, { clientX, clientY }, margin = 0) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return Math.max(left - clientX, clientX - right, top - clientY, clientY - bottom) <= margin;
}

export default function experiment({ root, page, connection, ownsPage }) {
  if (ownsPage && parent === window) root.querySelector("#triangle")?.scrollIntoView({ block: "nearest" });
  let drag;

  function move(event) {
    if (!drag?.svg.hasPointerCapture(event.pointerId)) return;
    const onStar = isOver(drag.svg.querySelector(".mark-best"), event);
    const [name, value] = onStar
      ? ["best", ""]
      : ["posterior", weightsAt(drag.svg.querySelector("[data-simplex]"), event)];
    if (value !== drag.value) connection.send(name, value, { gesture: drag.gesture });
    drag.value = value;
  }

  root.addEventListener("pointerdown", (event) => {
    const svg = event.target.closest(".triangle > svg > :is([data-simplex], path)")?.parentNode;
    if (!svg || event.button) return;
    // A finger that is not on the posterior's mark may be about to scroll.
    const unsure = event.pointerType === "touch" && !isOver(svg.querySelector(".mark-posterior"), event, FINGER);
    drag = { svg, gesture: Math.random(), unsure: unsure && event };
    svg.setPointerCapture(event.pointerId);
    if (!unsure) move(event);
  });
  root.addEventListener("pointermove", (event) => {
    const start = drag?.unsure;
    if (start && Math.abs(event.clientX - start.clientX) <= Math.abs(event.clientY - start.clientY)) return;
    if (start) drag.unsure = false;
    move(event);
  });
  root.addEventListener("pointerup", (event) => drag?.unsure && move(event));
  // Safari ignores touch-action inside an SVG, and the corners around the triangle should still scroll the page.
  root.addEventListener("touchmove", (event) => drag && !drag.unsure && event.preventDefault(), { passive: false });
  root.addEventListener("lostpointercapture", () => {
    drag = undefined;
  });
  page.addEventListener("shown", ({ detail }) => {
    if (detail?.name === "experiment_edit")
      root.querySelector("[name=experiment_edit]")?.scrollIntoView({ block: "nearest" });
  });
}
