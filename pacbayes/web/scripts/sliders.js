// Sends a slider's value as it is dragged. A finger that lands on a slider may be about to scroll, so nothing
// is sent until it is clear which way the finger goes.

const SIDEWAYS = 8; // pixels that a finger moves before it counts as a drag or a scroll

/** @param {import("pacbayes/app").App} app */
export function listenToSliders({ root, page, connection }) {
  /** @typedef {PointerEvent & KeyboardEvent & { target: HTMLInputElement }} Use */

  let gesture = Math.random(); // one drag, or one held key, is one step of the history
  /**
   * A finger on a slider that has not begun to drag, and the value that the slider had.
   * @type {{ slider: HTMLInputElement, value: string, start: PointerEvent, scrolls?: boolean } | undefined}
   */
  let finger;

  const isSlider = (/** @type {HTMLInputElement} */ input) => input.type === "range" && input.name;
  const send = (/** @type {HTMLInputElement} */ slider) => connection.send(slider.name, slider.value, { gesture });

  root.addEventListener("pointerdown", (/** @type {Use} */ event) => {
    const slider = event.target;
    gesture = Math.random();
    finger =
      isSlider(slider) && event.pointerType === "touch" ? { slider, value: slider.value, start: event } : undefined;
  });
  root.addEventListener("keydown", (/** @type {Use} */ { repeat }) => {
    if (repeat) return;
    gesture = Math.random();
    finger = undefined;
  });
  root.addEventListener("pointermove", (/** @type {Use} */ { clientX, clientY }) => {
    if (!finger || finger.scrolls) return;
    const across = Math.abs(clientX - finger.start.clientX);
    const down = Math.abs(clientY - finger.start.clientY);
    if (down > SIDEWAYS && down >= across) finger.scrolls = true;
    else if (across > SIDEWAYS) finger = undefined;
  });
  root.addEventListener("pointercancel", () => {
    if (finger) finger.scrolls = true;
  });
  root.addEventListener("pointerup", () => {
    if (!finger || finger.scrolls) return;
    if (finger.slider.value !== finger.value) send(finger.slider); // a tap
    finger = undefined;
  });
  root.addEventListener("input", (/** @type {Use} */ { target }) => {
    if (!isSlider(target)) return;
    page.edited.add(target);
    if (!finger) send(target);
    else if (finger.scrolls) target.value = finger.value;
  });
  for (const type of ["change", "focusout", "touchend", "touchcancel"]) {
    root.addEventListener(type, (/** @type {Use} */ { target }) => {
      if (isSlider(target)) page.edited.delete(target);
      if (finger?.scrolls) finger.slider.value = finger.value;
    });
  }
}
