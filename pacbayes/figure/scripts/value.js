// <pac-bayes-value for="spam" of="upper_risk">: a number of a figure, in the author's own sentence.
/** @import { FigureElement } from "./figure.js" */
import { inputText } from "./cell.js";
import { fail } from "./parsing.js";
import { confidencePercent, printed, riskPercent } from "./printing.js";
import { VALUES } from "./steps.js";

/** @type {Set<ValueElement>} */
const valueElements = new Set();

export function refreshValues() {
  // While the page loads, a tag's own text and its figure may be still to come.
  if (document.readyState === "loading") document.addEventListener("readystatechange", refreshValues, { once: true });
  else for (const element of valueElements) element.refresh();
}

export class ValueElement extends HTMLElement {
  static observedAttributes = ["for", "of"];

  connectedCallback() {
    valueElements.add(this);
    refreshValues();
  }

  disconnectedCallback() {
    valueElements.delete(this);
  }

  attributeChangedCallback() {
    refreshValues();
  }

  refresh() {
    const [given, entry] = String(this.getAttribute("of")).split(/\.(.*)/);
    const name = given.replace("-", "_");
    try {
      this.textContent = valueText(String(this.getAttribute("for")), name, entry);
      this.role = null;
    } catch (error) {
      this.textContent = `pac-bayes-value: ${/** @type {Error} */ (error).message}`;
      this.role = "alert";
    }
  }
}

/** @param {string} id of the figure, or of an element around it @param {string} name @param {string} [entry] a classifier's name or number */
function valueText(id, name, entry) {
  const named = document.getElementById(id);
  const element = named?.closest("pac-bayes") ?? named?.querySelector("pac-bayes");
  const { figure } = /** @type {FigureElement} */ (element ?? fail("for", `is "${id}", but no figure has that id`));
  if (!figure || figure.secret.includes(name)) return "?";
  if (name === "upper_risk") return riskPercent(figure.certificate.upper_risk);
  if (name === "confidence") return confidencePercent(figure.inputs.delta);
  if (VALUES.includes(name)) return printed(figure.certificate, name);
  if (!Object.hasOwn(figure.inputs, name)) fail("of", `is "${name}", which is not an input or a value of that figure`);

  const texts = [figure.inputs[name]].flat().map((value) => inputText(figure, name, value));
  if (!entry) return texts.join(", ");
  const index = figure.names.includes(entry) ? figure.names.indexOf(entry) : Number(entry) - 1;
  return texts[index] ?? fail("of", `has "${entry}", which is not a classifier of that figure`);
}
