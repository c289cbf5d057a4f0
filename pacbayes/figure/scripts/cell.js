// One input: a bar that the reader drags, and its number, which the reader can type.
/** @import { Figure, Shape } from "./types.js" */
import { roundNumbers } from "./axes.js";
import { at, box, draw, html, picture, update } from "./dom.js";
import { MAX_N, parseField } from "./parsing.js";
import { percent, short } from "./printing.js";
import { makeSlider } from "./slider.js";
import { sum } from "./steps.js";

const HANDLE = { y: "-12%", width: 5, height: "124%", rx: 2.5, transform: "translate(-2.5)" };
/** @type {Shape} */
const PRIOR_MARK = ["path", { d: "m0 1 4 6h-8z" }];
const HUNDREDTHS = Array.from({ length: 101 }, (_, i) => i / 100);

/**
 * The inputs that are not shares: the limit of what can be typed, and the stops around the author's value.
 * @type {Record<string, { high?: string, stops(start: number): number[] }>}
 */
const SCALES = {
  n: { stops: (n) => roundNumbers(Math.min(10, n), Math.min(MAX_N, Math.max(1e6, 10 * n))) },
  delta: { high: "1", stops: (delta) => roundNumbers(Math.min(1e-6, delta), 0.5) },
  kl_divergence: {
    high: "∞",
    stops: (kl) => [0, ...roundNumbers(0.1, Math.min(MAX_N, Math.max(1e3, 10 * kl)))],
  },
};

/** An exercise states its numbers with enough digits to work from. @param {Figure} figure @param {string} field @param {number} value */
export function inputText(figure, field, value) {
  if (field === "n") return String(value);
  if (field in SCALES) return short(value);
  return percent(value, figure.ask.length ? 6 : 3);
}

/**
 * @param {Figure} figure
 * @param {HTMLElement} notices where a refused number is explained
 * @param {{ field: string, name: string, isMovable: boolean, index?: number }} input `index` is the classifier's
 */
export function inputCell(figure, notices, { field, name, isMovable, index = -1 }) {
  const scale = SCALES[field];
  const stops = scale?.stops(figure.start[field]) ?? HUNDREDTHS;
  const value = () => (index < 0 ? figure.inputs[field] : figure.inputs[field][index]);
  const track = picture({ "aria-hidden": true });
  const bar = box("bar", track);
  const number = html(isMovable ? "input" : "span", { class: "pb-number" });
  const notice = html("div", { role: "alert" });
  /** @type {number[]} */
  let others = figure.start.errors?.map((_, i) => Number(i !== index));

  /** @param {number} value */
  function move(value) {
    if (index < 0) return figure.move({ [field]: value });
    if (field === "errors") return figure.move({ errors: figure.inputs.errors.with(index, value) });
    // The others keep their proportions, which are remembered for the way back from 100%.
    const rest = figure.inputs[field].with(index, 0);
    if (sum(rest) > 0) others = rest;
    figure.move({ [field]: others.map((weight) => (weight / sum(others)) * (1 - value)).with(index, value) });
  }

  function type() {
    const text = /** @type {HTMLInputElement} */ (number).value.trim();
    try {
      move(parseField(scale ? field : "errors", text));
      showNumber();
      figure.set();
    } catch {
      // The text stays in its box until it is mended or the number moves. Meanwhile the results are faded.
      notice.textContent = figure.say(field === "n" ? "bad_count" : "bad_number", {
        quantity: name,
        high: scale?.high ?? "1 (0%–100%)",
      });
      notices.append(notice);
      number.ariaInvalid = "true";
      figure.move({});
    }
  }

  if (isMovable) {
    makeSlider(update(bar, { "aria-label": name }), stops, { value, move, end: figure.set });
    update(number, {
      "aria-label": name,
      inputmode: "decimal",
      change: type,
      focus: () => /** @type {HTMLInputElement} */ (number).select(),
    });
  }

  let shown = "";
  figure.follow(() => {
    const passed = stops.filter((stop) => stop <= value()).length;
    const x = at(scale ? Math.max(0, passed - 1) / (stops.length - 1) : value());
    /** @type {Shape[]} */
    const shapes = [["rect", { class: "pb-fill", width: x, height: "100%" }]];
    if (isMovable) shapes.push(scale ? ["circle", { cx: x, cy: "50%", r: "0.5em" }] : ["rect", { x, ...HANDLE }]);
    if (field === "posterior") shapes.push(["svg", { x: at(figure.inputs.prior[index]), y: "100%" }, PRIOR_MARK]);
    draw(track, shapes);
    if (shown !== inputText(figure, field, value())) showNumber();
  });

  function showNumber() {
    notice.remove();
    number.ariaInvalid = null;
    shown = inputText(figure, field, value());
    if (isMovable) update(bar, { "aria-valuenow": value(), "aria-valuetext": shown });
    Object.assign(number, isMovable ? { value: shown } : { textContent: shown });
    number.style.minWidth = `${Math.max(5, shown.length) + 0.5}ch`;
  }

  const hasBar = isMovable || (index >= 0 && !figure.ask.length);
  return box(`cell pb-${field}`, hasBar && bar, number);
}
