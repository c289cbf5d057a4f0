// The kl plot, and the bound against n.
/** @import { Figure, Range } from "./types.js" */
import { axisTop, riskRange } from "./axes.js";
import { at } from "./dom.js";
import { crossing, curve, dot, frame, label, line, livePlot } from "./marks.js";
import { percent, riskPercent, short } from "./printing.js";
import { bernoulliKl, certify } from "./steps.js";

// Closer together at the ends, where kl is steep.
const SAMPLES = Array.from({ length: 61 }, (_, i) => Math.sin((Math.PI * i) / 120) ** 2);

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
        ...frame(isInfinite ? "" : short(top), say("curve"), [percent(start, 12), say("axis"), percent(end, 12)]),
        curve([...SAMPLES, lossX, ...SAMPLES.map((x) => lowX + x * (riskX - lowX))], height),
        line("budget", 0, level, 1, level),
        budgetLabel(budgetText, level, lowX, riskX),
        ...crossing(riskX, level),
        dot("gibbs_loss", lossX, 0),
      ],
      ticks: [
        ["gibbs_loss", lossX, lossText(figure)],
        ["upper_risk", riskX, riskPercent(risk)],
      ],
    };
  });
}

/** On a part of the line that is clear of the curve. @param {string} text @param {number} level @param {number} lowX @param {number} riskX */
function budgetLabel(text, level, lowX, riskX) {
  const lines = level > 0.2 ? 1.2 : -0.5;
  if (riskX < 0.77) return label("budget", 1, level, lines, "end", text);
  if (lowX > 0.3) return label("budget", 0.02, level, lines, "start", text);
  return label("budget", (lowX + riskX) / 2, level, -0.5, "middle", text);
}

/** @param {Figure} figure */
export function sizesPlot(figure) {
  const { say } = figure;
  let top = 0;
  let first = -9; // the axis has four decades, from 10 to this power
  return livePlot(figure, () => {
    const { gibbs_loss: loss, upper_risk: risk } = figure.certificate;
    const { n } = figure.inputs;
    const power = Math.log10(n);
    if (power < first || power > first + 4) first = Math.max(0, Math.round(power) - 1);
    const x = (power - first) / 4;
    const decades = [0, 1, 2, 3, 4].map((i) => (first + i < 5 ? `${10 ** (first + i)}` : `1e${first + i}`));
    top = Math.min(1, axisTop(risk, top));
    const height = (/** @type {number} */ x) =>
      certify({ ...figure.inputs, n: 10 ** (first + 4 * x) }).upper_risk / top;
    const [lossY, riskY] = [loss / top, risk / top];
    // The curve falls, so there is room above it on the right, and below it on the left.
    const isRiskAbove = x < 0.75 && riskY < 0.9;
    const [riskX, riskAnchor] = isRiskAbove || x < 0.5 ? [x + 0.015, "start"] : [x - 0.015, "end"];
    const isLineHigh = lossY > 0.25;
    const [lossX, lossAnchor] = x < 0.5 && isLineHigh ? [1, "end"] : [0.01, "start"];
    return {
      description: say("sizes", { size: n, risk: riskPercent(risk) }),
      marks: [
        ...frame(percent(top), say("upper_risk"), decades),
        line("gibbs_loss", 0, lossY, 1, lossY),
        label("gibbs_loss", lossX, lossY, isLineHigh ? 1.2 : -0.4, lossAnchor, lossText(figure)),
        curve(SAMPLES, height),
        ...crossing(x, riskY),
        label("upper_risk", riskX, riskY, isRiskAbove ? -0.7 : 1.4, riskAnchor, riskPercent(risk)),
      ],
      ticks: [["n", x, `${say("n")} = ${n}`]],
    };
  });
}

/** @param {Figure} figure */
function lossText({ say, certificate }) {
  return `${say("loss_symbol")} = ${percent(certificate.gibbs_loss)}`;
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
