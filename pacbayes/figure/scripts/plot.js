// The kl plot, and the bound against n. Places are shares of the frame, so text keeps its size at any width.
/** @import { Child, Figure, Range } from "./types.js" */
import { axisTop, riskRange } from "./axes.js";
import { at, svg, update } from "./dom.js";
import { percent, riskPercent } from "./printing.js";
import { bernoulliKl, certify } from "./steps.js";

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
        svg("rect", { class: "pb-upper_risk", ...band }),
        ...frame(say("curve"), percent(start, 12), say("axis"), percent(end, 12)),
        curve([...SAMPLES, lossX, lowX, riskX], height),
        line("budget", 0, level, 1, level),
        budgetLabel(budgetText, level, lowX, riskX),
        ...crossing(riskX, level),
        dot("gibbs_loss", lossX, 0),
      ],
      ticks: [
        label("gibbs_loss", lossX, 0, 1.35, "middle", `${say("loss_symbol")} = ${percent(loss)}`),
        label("upper_risk", riskX, 0, 1.35, "middle", riskPercent(risk)),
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
      ticks: [label("n", x, 0, 1.35, "middle", String(n))],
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

/** @param {Figure} figure @param {() => { description: string, marks: Child[], ticks: SVGElement[] }} describe */
function livePlot(figure, describe) {
  const plot = svg("svg", { class: "pb-plot", "data-plot": "", role: "img" });
  function draw() {
    const { description, marks, ticks } = describe();
    update(plot, { "aria-label": description }, [...marks, ...ticks]);
    if (plot.clientWidth) separate(/** @type {SVGTextElement[]} */ (ticks), plot.clientWidth);
  }
  figure.follow(draw);
  new ResizeObserver(draw).observe(plot);
  return plot;
}

/** Moves labels along the axis until they are in the frame and apart. @param {SVGTextElement[]} ticks @param {number} width */
function separate(ticks, width) {
  const sizes = ticks.map((tick) => (tick.getComputedTextLength() + 8) / width);
  let free = 0;
  let needed = sizes[0] + (sizes[1] ?? 0);
  for (const [i, tick] of ticks.entries()) {
    const wanted = tick.x.baseVal[0].valueInSpecifiedUnits / 100 - sizes[i] / 2;
    const left = Math.max(free, Math.min(wanted, 1 - needed));
    update(tick, { x: at(left + sizes[i] / 2) });
    free = left + sizes[i];
    needed -= sizes[i];
  }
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

/** In an SVG of its own, which stretches it and cuts it off at the frame. @param {number[]} places @param {(x: number) => number} height */
function curve(places, height) {
  const points = places.toSorted((a, b) => a - b).map((x) => [100 * x, 100 - 100 * Math.min(height(x), 99)]);
  return svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, svg("polyline", { points }));
}

/** @param {number} x @param {number} y */
function crossing(x, y) {
  return [update(line("upper_risk", x, y, x, 0), { "stroke-dasharray": 4 }), dot("upper_risk", x, y)];
}

/** @param {string} name @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 */
function line(name, x1, y1, x2, y2) {
  return svg("line", { class: `pb-${name}`, x1: at(x1), y1: at(1 - y1), x2: at(x2), y2: at(1 - y2) });
}

/** @param {string} name @param {number} x @param {number} y */
function dot(name, x, y) {
  return svg("circle", { class: `pb-${name}`, cx: at(x), cy: at(1 - y), r: "0.36em" });
}

/** @param {string} name @param {number} x @param {number} y @param {number} lines how far below that place @param {string} anchor @param {string} text */
function label(name, x, y, lines, anchor, text) {
  return svg("text", { class: `pb-${name}`, x: at(x), y: at(1 - y), dy: `${lines}em`, "text-anchor": anchor }, text);
}
