// The kl plot, and the bound against n. Places are shares of the frame, so text keeps its size at any width.
/** @import { Figure, Range, Shape } from "./types.js" */
import { axisTop, riskRange } from "./axes.js";
import { at, draw, picture, update } from "./dom.js";
import { percent, riskPercent } from "./printing.js";
import { bernoulliKl, certify, sum } from "./steps.js";

/** @typedef {[name: string, x: number, text: string]} Tick */

const LETTER_WIDTH = 0.68; // in ems, on the wide side. To measure text in each frame would be slow
// Closer together at the ends, where kl is steep.
const SAMPLES = Array.from({ length: 121 }, (_, i) => Math.sin((Math.PI * i) / 240) ** 2);

/** @param {Figure} figure */
export function klPlot(figure) {
  const { say } = figure;
  /** @type {Range} */
  let range = [1, 0];
  let top = 0;
  return livePlot(figure, () => {
    const { gibbs_loss: loss, upper_risk: risk } = figure.certificate;
    const isInfinite = figure.certificate.budget === Infinity;
    const budget = isInfinite ? 40 : figure.certificate.budget; // so high that the curve meets it at the edge
    range = riskRange(figure.certificate, range);
    top = axisTop(budget, top);

    const [start, end] = range;
    const [lossX, riskX] = [loss, risk].map((p) => (p - start) / (end - start));
    const height = (/** @type {number} */ x) => bernoulliKl(loss, Math.min(1, start + x * (end - start))) / top;
    const level = budget / top;
    const lowX = lastInside((x) => height(x) <= level, lossX, 0);
    const budgetText = say("budget_line") + (isInfinite ? " = ∞" : "");
    const band = { x: at(lowX), width: at(riskX - lowX), height: at(1), opacity: 0.11 };
    return {
      description: say("plot", { risk: riskPercent(risk) }),
      marks: [
        ["rect", { class: "pb-upper_risk", ...band }],
        ...frame(say("curve"), percent(start, 12), say("axis"), percent(end, 12)),
        curve([...SAMPLES, lossX, lowX, riskX], height),
        line("budget", 0, level, 1, level),
        budgetLabel(budgetText, level, lowX, riskX),
        ...crossing(riskX, level),
        dot("gibbs_loss", lossX, 0),
      ],
      ticks: [
        ["gibbs_loss", lossX, `${say("loss_symbol")} = ${percent(loss)}`],
        ["upper_risk", riskX, riskPercent(risk)],
      ],
    };
  });
}

/** On a part of the line that is clear of the curve. @param {string} text @param {number} level @param {number} lowX @param {number} riskX */
function budgetLabel(text, level, lowX, riskX) {
  if (riskX < 0.77) return label("budget", 1, level, 1.2, "end", text);
  if (lowX > 0.3) return label("budget", 0.02, level, 1.2, "start", text);
  return label("budget", (lowX + riskX) / 2, level, -0.5, "middle", text);
}

/** @param {Figure} figure */
export function sizesPlot(figure) {
  const { say } = figure;
  let top = 0;
  return livePlot(figure, () => {
    const { gibbs_loss: loss, upper_risk: risk } = figure.certificate;
    const { n } = figure.inputs;
    const decades = Math.max(6, Math.ceil(Math.log10(n)));
    const x = Math.log10(n) / decades;
    top = Math.min(1, axisTop(risk, top));
    const height = (/** @type {number} */ x) => certify({ ...figure.inputs, n: 10 ** (x * decades) }).upper_risk / top;
    const [lossY, riskY] = [loss / top, risk / top];
    // The curve falls, so there is room above it on the right, and below it on the left.
    const isRiskAbove = x < 0.75 && riskY < 0.9;
    const isLossRight = x < 0.5 && lossY > 0.25;
    const lossText = `${say("loss_symbol")} = ${percent(loss)}`;
    return {
      description: say("sizes", { size: n, risk: riskPercent(risk) }),
      marks: [
        ...frame(say("upper_risk"), "1", say("n"), String(10 ** decades)),
        line("gibbs_loss", 0, lossY, 1, lossY),
        label(
          "gibbs_loss",
          isLossRight ? 1 : 0.01,
          lossY,
          lossY > 0.25 ? 1.2 : -0.4,
          isLossRight ? "end" : "start",
          lossText,
        ),
        curve(SAMPLES, height),
        ...crossing(x, riskY),
        label(
          "upper_risk",
          x,
          riskY,
          isRiskAbove ? -0.7 : 1.4,
          isRiskAbove || x < 0.5 ? "start" : "end",
          riskPercent(risk),
        ),
      ],
      ticks: [["n", x, String(n)]],
    };
  });
}

/** By bisection, the last place on the way out where a condition holds. @param {(x: number) => boolean} holds @param {number} inside @param {number} outside */
export function lastInside(holds, inside, outside) {
  for (let step = 0; step < 60; step++) {
    const middle = (inside + outside) / 2;
    if (holds(middle)) inside = middle;
    else outside = middle;
  }
  return inside;
}

/** @param {Figure} figure @param {() => { description: string, marks: Shape[], ticks: Tick[] }} describe */
function livePlot(figure, describe) {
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

/** @param {string} title @param {string} start @param {string} name @param {string} end */
function frame(title, start, name, end) {
  return [
    line("axis", 0, 0, 1, 0),
    line("axis", 0, 0, 0, 1),
    label("key", 0, 1, -0.5, "start", title),
    label("key", 0, 0, 2.55, "start", start),
    label("key", 0.5, 0, 2.55, "middle", name),
    label("key", 1, 0, 2.55, "end", end),
  ];
}

/** In an SVG of its own, which stretches it and cuts it off at the frame. @param {number[]} places @param {(x: number) => number} height @returns {Shape} */
function curve(places, height) {
  const points = places.toSorted((a, b) => a - b).map((x) => [x, 1 - Math.min(height(x), 99)]);
  const inIntegers = points.flat().map((share) => Math.round(1e4 * share));
  return [
    "svg",
    { viewBox: "0 0 10000 10000", preserveAspectRatio: "none" },
    ["polyline", { points: inIntegers.join() }],
  ];
}

/** @param {number} x @param {number} y */
function crossing(x, y) {
  return [line("upper_risk", x, y, x, 0), dot("upper_risk", x, y)];
}

/** @param {string} name @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 @returns {Shape} */
function line(name, x1, y1, x2, y2) {
  return ["line", { class: `pb-${name}`, x1: at(x1), y1: at(1 - y1), x2: at(x2), y2: at(1 - y2) }];
}

/** @param {string} name @param {number} x @param {number} y @returns {Shape} */
function dot(name, x, y) {
  return ["circle", { class: `pb-${name}`, cx: at(x), cy: at(1 - y), r: "0.36em" }];
}

/** @param {string} name @param {number} x @param {number} y @param {number} lines how far below that place @param {string} anchor @param {string} text @returns {Shape} */
function label(name, x, y, lines, anchor, text) {
  return ["text", { class: `pb-${name}`, x: at(x), y: at(1 - y), dy: `${lines}em`, "text-anchor": anchor }, text];
}
