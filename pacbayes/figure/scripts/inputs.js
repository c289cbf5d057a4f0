// What the reader moves: the presets' buttons, a row for each classifier, the sliders and two buttons.
/** @import { Figure } from "./types.js" */
import { VECTORS } from "./attributes.js";
import { bestPosterior } from "./best.js";
import { inputCell } from "./cell.js";
import { box, html, update } from "./dom.js";

/** A paper's two numbers move with the controls that they stand in for. @type {Record<string, string>} */
const CONTROL_OF = { gibbs_loss: "errors", kl_divergence: "posterior" };

/** @param {Figure} figure */
export function presetButtons(figure) {
  const groups = Object.entries(figure.choices)
    .filter(([field]) => figure.controls.includes(field))
    .map(([field, choices]) => {
      const buttons = choices.map(([name, value]) => {
        const radio = html("input", { type: "radio", name: field, change: () => figure.set({ [field]: value }) });
        const button = html("label", { class: "pb-choice" }, radio, name);
        figure.follow(() => {
          radio.checked = String(value) === String(figure.inputs[field]);
          button.classList.toggle("pb-chosen", radio.checked);
        });
        return button;
      });
      const name = figure.say(field);
      return update(box("choices", box("name", name), ...buttons), { role: "radiogroup", "aria-label": name });
    });
  return groups.length > 0 && box("presets", ...groups);
}

/** @param {Figure} figure */
export function inputPanel(figure) {
  const { say, start, controls } = figure;
  const isExercise = figure.ask.length > 0;
  const moves = (/** @type {string} */ field) => controls.includes(CONTROL_OF[field] ?? field);
  const fields = Object.keys(start).filter((field) => moves(field) || figure.show.includes("inputs") || isExercise);
  const notices = box("notices");

  // A prior that stays fixed is only a mark on the posterior's bar.
  const columns = VECTORS.filter(
    (field) => fields.includes(field) && (field !== "prior" || moves(field) || isExercise),
  );
  const heads = columns.map((field) =>
    box("title", say(field), " ", field === "posterior" && !isExercise && box("key", `(▴ ${say("prior")})`)),
  );
  const classifiers = start.errors?.map((_, index) => {
    const name = figure.names[index] ?? say("classifier", { number: index + 1 });
    const cells = columns.map((field) => {
      const isMovable = moves(field) && (field === "errors" || start.errors.length > 1);
      return inputCell(figure, notices, { field, index, isMovable, name: say("bar", { quantity: say(field), name }) });
    });
    return box("row", box("name", name), ...cells);
  });
  const sliders = fields
    .filter((field) => !VECTORS.includes(field))
    .map((field) => {
      const name = say(field);
      return box("row", box("name", name), inputCell(figure, notices, { field, name, isMovable: moves(field) }));
    });

  const best = html("button", { click: () => figure.set({ posterior: bestPosterior(figure.inputs) }) }, say("best"));

  const parts = [
    columns.length > 0 && table(columns.length, [box("row", box("title"), ...heads), ...classifiers]),
    sliders.length > 0 && table(1, sliders),
    controls.length > 0 && box("actions", moves("best") && best, resetButton(figure), notices),
  ];
  return parts.some(Boolean) && box("inputs", ...parts);
}

/** Shown once an input has been touched. @param {Figure} figure */
export function resetButton(figure) {
  const button = html("button", { click: figure.reset }, figure.say("reset"));
  figure.follow(() => button.toggleAttribute("hidden", figure.inputs === figure.start));
  return button;
}

/** @param {number} columns @param {HTMLElement[]} rows */
function table(columns, rows) {
  return update(box("table", ...rows), { "data-columns": columns });
}
