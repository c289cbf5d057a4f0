// Makes a bar a slider. A native range input will not do: on iOS only its thumb takes a touch.
import { update } from "./dom.js";

// Page Up and Page Down are left to the page: a presenter's clicker sends them.
/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, End: Infinity, Home: -Infinity };
const SWIPE = 8; // pixels sideways, before which a touch may still be meant to scroll the page

/**
 * @param {HTMLElement} bar
 * @param {number[]} stops the values that it stops at, evenly spaced along the bar
 * @param {{ value(): number, move(value: number): void, end(): void }} control
 */
export function makeSlider(bar, stops, { value, move, end }) {
  const last = stops.length - 1;
  /** @type {PointerEvent | undefined} */
  let press;
  let isDragging = false;

  /** @param {number} index */
  function moveTo(index) {
    const stop = stops[Math.max(0, Math.min(last, Math.round(index)))];
    if (stop !== value()) move(stop);
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    const { left, width } = bar.getBoundingClientRect();
    moveTo((last * (event.clientX - left)) / width);
  }

  update(bar, {
    role: "slider",
    tabindex: 0,
    "aria-valuemin": stops[0],
    "aria-valuemax": stops[last],
    /** @param {PointerEvent} event */
    pointerdown(event) {
      if (event.button) return;
      event.stopPropagation(); // or a slide deck takes the drag for a swipe
      bar.setPointerCapture(event.pointerId);
      bar.focus({ preventScroll: true, focusVisible: false }); // a number being typed counts first
      press = event;
      isDragging = event.pointerType === "mouse";
      if (isDragging) follow(event);
    },
    /** @param {PointerEvent} event */
    pointermove(event) {
      if (!press) return;
      event.stopPropagation();
      isDragging ||= Math.abs(event.x - press.x) > Math.max(SWIPE, Math.abs(event.y - press.y));
      if (isDragging) follow(event);
    },
    /** @param {PointerEvent} event */
    pointerup(event) {
      if (press) follow(event);
    },
    lostpointercapture() {
      press = undefined;
      end();
    },
    /** @param {KeyboardEvent} event */
    keydown(event) {
      const steps = STEPS[event.key];
      if (!steps || event.altKey) return;
      event.preventDefault();
      // From between two stops, one step leads to the nearest on that side.
      const below = stops.findLastIndex((stop) => stop <= value() * (1 + 1e-9));
      const isBetween = stops[below] < value() * (1 - 1e-9);
      moveTo(below + steps + (isBetween && steps < 0 ? 1 : 0));
      end();
    },
  });
}
