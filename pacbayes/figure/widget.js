// The figure as an anywidget module. The model's keys are the attributes, with _ or -.
import { ATTRIBUTES } from "./scripts/attributes.js";
import { html } from "./scripts/dom.js";

/** @param {unknown} value text, a number, a list, or the labels as an object */
function attributeText(value) {
  if (value?.constructor !== Object) return String(value);
  return Object.entries(value)
    .map((pair) => pair.join(" = "))
    .join("; ");
}

export default {
  /** @param {{ model: { get(key: string): unknown }, el: HTMLElement }} widget */
  render({ model, el }) {
    const figure = html("pac-bayes", { id: model.get("id") ?? model.get("name") });
    for (const name of ATTRIBUTES) {
      const value = model.get(name.replace("-", "_")) ?? model.get(name) ?? null;
      if (value !== null) figure.setAttribute(name, attributeText(value));
    }
    el.replaceChildren(figure);
  },
};
