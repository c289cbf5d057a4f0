// Registers the two elements, unless an earlier copy of this script has.
import { adoptStyles } from "./scripts/dom.js";
import { FigureElement } from "./scripts/figure.js";
import { ValueElement } from "./scripts/value.js";

if (!customElements.get("pac-bayes")) {
  adoptStyles(document);
  customElements.define("pac-bayes", FigureElement);
  customElements.define("pac-bayes-value", ValueElement);
}
