// Turns what a visitor does to a control into a message: its name, and its value as text.

import { TOOLS } from "pacbayes/tools";

const SIDEWAYS = 8; // pixels that a finger moves along a slider before it counts as a drag, not a scroll

export function listenToControls(app) {
  const { root, page, connection } = app;

  const commit = ({ name, type, checked, value }) => connection.send(name, type === "checkbox" ? `${+checked}` : value);

  root.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    // The second half of a double click would land on whatever has taken the button's place.
    const repeated = event.detail > 1 || connection.isPending(button.name, button.value);
    if (repeated && !("repeat" in button.dataset) && !button.dataset.tool) return;
    connection.sendTyped();
    if (button.dataset.tool) TOOLS[button.dataset.tool](app, button, event);
    else if (button.name) connection.send(button.name, button.value);
  });
  root.addEventListener("input", ({ target }) => target.type === "text" && page.edited.add(target));
  root.addEventListener("change", ({ target }) => target.matches("[type=radio], [type=checkbox]") && commit(target));
  root.addEventListener("focusout", () => connection.sendTyped());
  root.addEventListener("keydown", ({ target, key, isComposing }) => {
    if (key === "Enter" && !isComposing) connection.sendTyped();
    if (key !== "Escape" || isComposing) return;
    if (target.matches(".defined")) target.blur();
    page.edited.delete(target);
    if (target.type === "text") connection.send("restore", target.name);
    else if (root.querySelector(".refusal")) connection.send("restore", "");
  });

  root.addEventListener("pointerdown", ({ target, button }) => {
    page.pressed = !button && Boolean(target.closest("button, .radios, .switch"));
  });
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(type, () => {
      if (!page.pressed) return;
      setTimeout(() => {
        page.pressed = false;
        page.show();
      });
    });
  }

  listenToSliders(app);
  // A choice made in the first HTML, before this script ran.
  for (const radio of root.querySelectorAll(":checked:not([checked])")) commit(radio);
}

// A finger that lands on a slider may be about to scroll, so the slider waits to see which way it goes.
function listenToSliders({ root, page, connection }) {
  let gesture = Math.random();
  let finger;

  const isSlider = (input) => input.type === "range" && input.name;
  const send = (slider) => connection.send(slider.name, slider.value, { gesture });

  root.addEventListener("pointerdown", ({ target, pointerType, clientX, clientY }) => {
    gesture = Math.random();
    finger = isSlider(target) && pointerType === "touch" && { slider: target, value: target.value, clientX, clientY };
  });
  root.addEventListener("keydown", ({ repeat }) => {
    if (!repeat) [gesture, finger] = [Math.random(), undefined];
  });
  root.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!finger || finger.scrolls) return;
    const [across, down] = [Math.abs(clientX - finger.clientX), Math.abs(clientY - finger.clientY)];
    if (down > SIDEWAYS && down >= across) finger.scrolls = true;
    else if (across > SIDEWAYS) finger = undefined;
  });
  root.addEventListener("pointercancel", () => finger && Object.assign(finger, { scrolls: true }));
  root.addEventListener("pointerup", () => {
    if (!finger || finger.scrolls) return;
    if (finger.slider.value !== finger.value) send(finger.slider);
    finger = undefined;
  });
  root.addEventListener("input", ({ target }) => {
    if (!isSlider(target)) return;
    page.edited.add(target);
    if (!finger) send(target);
    else if (finger.scrolls) target.value = finger.value;
  });
  for (const type of ["change", "focusout", "touchend", "touchcancel"]) {
    root.addEventListener(type, ({ target }) => {
      if (page.edited.has(target) && isSlider(target)) page.edited.delete(target);
      if (finger?.scrolls) finger.slider.value = finger.value;
    });
  }
}
