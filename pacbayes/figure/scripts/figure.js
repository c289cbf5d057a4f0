// <pac-bayes>: reads its attributes, holds the reader's numbers, and puts the parts together.
/** @import { Figure } from "./types.js" */
import { ATTRIBUTES, readAttributes } from "./attributes.js";
import { adoptStyles, box, html, update } from "./dom.js";
import { exercise } from "./exercise.js";
import { inputPanel, presetButtons } from "./inputs.js";
import { klPlot, sizesPlot } from "./plot.js";
import { sentence, sentenceText, stepList, valueCard } from "./readout.js";
import { certify, VALUES } from "./steps.js";
import { refreshValues } from "./value.js";
import { languageOf, speaker } from "./words.js";

export class FigureElement extends HTMLElement {
  static observedAttributes = ATTRIBUTES;
  /** Undefined while an attribute is bad. @type {Figure | undefined} */
  figure;
  /** @type {HTMLElement | undefined} */
  #root;
  #spoken = update(box("spoken"), { "aria-live": "polite" });
  #lastValues = "";

  /** The four values, under their Python names. */
  get certificate() {
    return this.figure ? { ...this.figure.certificate } : null;
  }

  connectedCallback() {
    if (this.#root) return; // it was only moved
    this.#root = html("div", {
      class: "pacbayes-figure",
      // The element fires `input` itself. Slide decks and docs themes would take keys for their shortcuts.
      input: (/** @type {Event} */ event) => event.stopPropagation(),
      keydown(/** @type {KeyboardEvent} */ event) {
        if (!/^(Page|Tab|Escape)/.test(event.key)) event.stopPropagation();
      },
    });
    const shadow = this.attachShadow({ mode: "open" });
    adoptStyles(shadow);
    shadow.append(this.#root, this.#spoken);
    this.attributeChangedCallback();
  }

  attributeChangedCallback() {
    if (!this.#root) return;
    this.#spoken.textContent = "";
    try {
      const lang = languageOf(this);
      const siteLabels = document.querySelector("meta[name=pacbayes-labels]")?.getAttribute("content");
      const say = speaker(lang, [siteLabels, this.getAttribute("labels")].join(";"));
      const reset = () => {
        this.attributeChangedCallback();
        this.figure?.set();
      };
      this.figure = liveFigure({ ...readAttributes(this), say, reset }, this.#spoken, () => this.#announce());
      update(this.#root, { lang }, (this.figure.ask.length ? exercise : figureParts)(this.figure));
    } catch (error) {
      this.figure = undefined;
      const notice = html("div", { role: "alert" }, `pac-bayes: ${/** @type {Error} */ (error).message}`);
      update(this.#root, { lang: "en" }, [notice]);
    }
    this.#announce();
  }

  #announce() {
    refreshValues();
    const [before, now] = [this.#lastValues, JSON.stringify(this.certificate)];
    this.#lastValues = now;
    if (before && before !== now) this.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  }
}

/**
 * @param {import("./types.js").Setup & Pick<Figure, "say" | "reset">} setup
 * @param {HTMLElement} spoken what a screen reader hears
 * @param {() => void} onChange
 */
function liveFigure(setup, spoken, onChange) {
  /** @type {(() => void)[]} */
  const followers = [];
  /** @type {Figure} */
  const figure = {
    ...setup,
    inputs: setup.start,
    certificate: certify(setup.start),
    secret: [],
    follow(draw) {
      followers.push(draw);
      draw();
    },
    move(changes) {
      if (changes) figure.inputs = { ...figure.inputs, ...changes };
      figure.certificate = certify(figure.inputs);
      for (const draw of followers) draw();
      onChange();
    },
    set(changes) {
      figure.move(changes);
      spoken.textContent = figure.secret.length ? "" : sentenceText(figure);
    },
  };
  return figure;
}

/** @param {Figure} figure */
function figureParts(figure) {
  const shows = (/** @type {string} */ part) => figure.show.includes(part);
  return [
    shows("inputs") && presetButtons(figure),
    box("panels", inputPanel(figure), shows("plot") && klPlot(figure), shows("sizes") && sizesPlot(figure)),
    shows("values") && box("values", ...VALUES.map((name) => valueCard(figure, name))),
    shows("steps") && stepList(figure),
    shows("sentence") && sentence(figure),
  ];
}
