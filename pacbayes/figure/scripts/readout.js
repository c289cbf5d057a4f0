// The results as text: the four values, the steps that lead to them, and the sentence.
/** @import { Figure } from "./types.js" */
import { box, draw, html, update } from "./dom.js";
import { confidencePercent, printed, riskPercent, short } from "./printing.js";
import { VALUES } from "./steps.js";

/** @param {Figure} figure @param {string} name */
export function valueCard(figure, name) {
  const number = update(box(name), { "data-value": name });
  figure.follow(() => draw(number, [printed(figure.certificate, name)]));
  return box("value", box("title", figure.say(name)), number);
}

/** Each formula, then the same with its numbers, then its value. @param {Figure} figure */
export function stepList(figure) {
  const list = box("steps");
  figure.follow(() => {
    const { posterior, errors, prior, n, delta } = figure.inputs;
    const values = VALUES.map((name) => printed(figure.certificate, name));
    const [loss, divergence, budget] = values;
    const workings = [
      posterior?.map((q, i) => `${short(q)} × ${short(errors[i])}`).join(" + "),
      posterior?.map((q, i) => (q ? `${short(q)} ln(${short(q)}/${short(prior[i])})` : 0)).join(" + "),
      `(${divergence} + ln(2√${n}/${short(delta)}))/${n}`,
      `max {p : kl(${loss}‖p) ≤ ${budget}}`,
    ];
    const steps = VALUES.map((name, i) => {
      const value = html("b", { class: `pb-${name}` }, values[i]);
      // A line breaks only before a + or an =.
      const working = ` = ${workings[i]} = `.replace(/ (?![+=])/g, "\u00a0");
      return workings[i] && box("step", figure.say(`step_${name}`), working, value);
    });
    update(list, {}, steps);
  });
  return list;
}

/** @param {Figure} figure @param {string} risk what to put in the bound's place */
export function sentenceText({ say, inputs, certificate }, risk = riskPercent(certificate.upper_risk)) {
  let key = riskPercent(certificate.upper_risk) === "100%" ? "nearly_vacuous" : "sentence";
  if (certificate.upper_risk === 1) key = "vacuous";
  return say(key, { confidence: confidencePercent(inputs.delta), risk });
}

/** @param {Figure} figure */
export function sentence(figure) {
  const line = box("sentence");
  figure.follow(() => {
    // The bound goes in last, as an element with its colour, wherever the pattern has a place for it.
    /** @type {import("./types.js").Shape} */
    const risk = ["b", { class: "pb-upper_risk" }, riskPercent(figure.certificate.upper_risk)];
    const pieces = sentenceText(figure, "{risk}").split(/(\{risk\})/);
    if (line.childNodes.length !== pieces.length) line.replaceChildren();
    draw(
      line,
      pieces.map((piece) => (piece === "{risk}" ? risk : piece)),
    );
  });
  return line;
}
