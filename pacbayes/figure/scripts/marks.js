// What a plot is drawn with. A place is a share of the frame, so text keeps its size at any width.
/** @import { Figure, Shape } from "./types.js" */
import { at, draw, picture, update } from "./dom.js";
import { sum } from "./steps.js";

/** @typedef {[name: string, x: number, text: string]} Tick */

const LETTER_WIDTH = 0.68; // in ems, on the wide side. To measure text in each frame would be slow

/** @param {Figure} figure @param {() => { description: string, marks: Shape[], ticks: Tick[] }} describe */
export function livePlot(figure, describe) {
  const plot = picture({ class: "pb-plot", "data-plot": "", role: "img" });
  let ems = 24; // its width, until that is known
  function redraw() {
    const { description, marks, ticks } = describe();
    draw(update(plot, { "aria-label": description }), [...marks, ...tickLabels(ticks, ems)]);
  }
  figure.follow(redraw);
  new ResizeObserver(() => {
    ems = plot.clientWidth / Number.parseFloat(getComputedStyle(plot).fontSize) || ems;
    redraw();
  }).observe(plot);
  return plot;
}

/** Labels under the axis, moved along it until they are in the frame and apart. @param {Tick[]} ticks @param {number} ems */
function tickLabels(ticks, ems) {
  const widths = ticks.map(([, , text]) => (LETTER_WIDTH * text.length + 0.6) / ems);
  let free = 0;
  return ticks.map(([name, x, text], i) => {
    const left = Math.max(free, Math.min(x - widths[i] / 2, 1 - sum(widths.slice(i))));
    free = left + widths[i];
    return label(name, left + widths[i] / 2, 0, 1.35, "middle", text);
  });
}

/** Both axes. `along` are texts at even distances under the lower one. @param {string} top @param {string} title @param {string[]} along */
export function frame(top, title, along) {
  const last = along.length - 1;
  const anchors = { 0: "start", [last]: "end" };
  return [
    line("axis", 0, 0, 1, 0),
    line("axis", 0, 0, 0, 1),
    line("axis", 0, 1, 0.02, 1),
    label("key", 0, 1, -0.5, "start", top),
    label("key", 0.55, 1, -0.5, "middle", title),
    ...along.map((text, i) => label("key", i / last, 0, 2.55, anchors[i] ?? "middle", text)),
  ];
}

/** In an SVG of its own, which stretches it and cuts it off at the frame. @param {number[]} places @param {(x: number) => number} height @returns {Shape} */
export function curve(places, height) {
  const points = places.toSorted((a, b) => a - b).map((x) => [x, 1 - Math.min(height(x), 99)]);
  const inIntegers = points.flat().map((share) => Math.round(1e4 * share));
  return [
    "svg",
    { viewBox: "0 0 10000 10000", preserveAspectRatio: "none" },
    ["polyline", { points: inIntegers.join() }],
  ];
}

/** @param {number} x @param {number} y */
export function crossing(x, y) {
  return [line("upper_risk", x, y, x, 0), dot("upper_risk", x, y)];
}

/** @param {string} name @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 @returns {Shape} */
export function line(name, x1, y1, x2, y2) {
  return ["line", { class: `pb-${name}`, x1: at(x1), y1: at(1 - y1), x2: at(x2), y2: at(1 - y2) }];
}

/** @param {string} name @param {number} x @param {number} y @returns {Shape} */
export function dot(name, x, y) {
  return ["circle", { class: `pb-${name}`, cx: at(x), cy: at(1 - y), r: "0.36em" }];
}

/** @param {string} name @param {number} x @param {number} y @param {number} lines how far below that place @param {string} anchor @param {string} text @returns {Shape} */
export function label(name, x, y, lines, anchor, text) {
  return ["text", { class: `pb-${name}`, x: at(x), y: at(1 - y), dy: `${lines}em`, "text-anchor": anchor }, text];
}
