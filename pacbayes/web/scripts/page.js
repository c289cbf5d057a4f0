// Shows fragments (see templating.py), changing only what differs: what stays keeps its focus and its drag.
// A "shown" event follows each showing, with the message that it answers, if any.

import { Appearance } from "pacbayes/appearance";
import { Idiomorph } from "pacbayes/idiomorph";
import { Plot } from "pacbayes/plots";

/** @import { Message } from "pacbayes/connection" */
/** @typedef {Record<string, string>} Fragments */

export class Page extends EventTarget {
  /** @type {Fragments} */
  fragments = {};
  /** Fragments that a view's script shows in place of Python's, as in an animation. @type {Fragments} */
  overlay = {};
  /** Controls whose result such a script shows at once, so that nothing need be hidden. @type {string[]} */
  shownAtOnce = [];
  /** @type {Record<string, Plot>} */
  plots = {};
  /** Inputs that the visitor is typing in or dragging. @type {Set<HTMLInputElement>} */
  edited = new Set();
  drawing = 0; // the animation frame that has been asked for
  pressed = false; // a button is under the pointer, and must not move before its click

  /** @param {any} root @param {boolean} ownsPage @param {(name: string, value?: string) => boolean} isPending */
  constructor(root, ownsPage, isPending) {
    super();
    this.root = root;
    this.body = root.querySelector(".body");
    /** Whether an input shows a newer value than Python knows. @param {HTMLInputElement} input */
    this.isAhead = (input) => this.edited.has(input) || isPending(input.name);
    this.isPending = isPending;
    this.appearance = new Appearance(root, ownsPage, () => this.draw());
  }

  /** @param {string} name */
  fragment(name) {
    return this.overlay[name] ?? this.fragments[name];
  }

  /** @param {string} name */
  data(name) {
    return JSON.parse(this.fragment(name) ?? "null");
  }

  /** A fragment with the others in their places. @param {string} name @returns {string} */
  html(name) {
    return (this.fragment(name) ?? "").replace(/<!--@(.+?)-->/g, (_, inner) => this.html(inner));
  }

  /** @param {Fragments} fragments @param {Message} [message] */
  update(fragments, message) {
    Object.assign(this.fragments, fragments);
    this.show(message);
  }

  /** @param {Message} [message] */
  show(message) {
    if (this.pressed || !this.fragments.root) return;
    const restoreFocus = this.rememberFocus();
    this.morph();
    this.root.toggleAttribute("data-connected", true);
    this.root.toggleAttribute("data-refused", Boolean(this.body.querySelector(".refusal")));
    if (this.isWaiting) this.hideResults();
    restoreFocus();
    for (const place of this.root.querySelectorAll("[data-figure]")) {
      const name = place.dataset.figure;
      this.plots[name] ??= new Plot((figure) => this.fragment(`figure:${figure}`));
      this.plots[name].set(place, this.fragment(`plot:${name}`), message?.gesture);
    }
    this.appearance.set(this.data("appearance"));
    this.dispatchEvent(new CustomEvent("shown", { detail: message }));
  }

  // Returns a function that puts the focus back after a morph, or on the best control that is left.
  rememberFocus() {
    const focused = this.root.querySelector(":focus");
    if (!focused) return () => {};
    const { name, value } = focused;
    const wasSelected = focused.selectionEnd > focused.selectionStart; // reached by Tab, to be typed over
    return () => {
      if (wasSelected && focused.value !== value) focused.select();
      const remains = focused.isConnected && !focused.disabled && focused.name === name;
      const replacement = () => (focused.matches("button") ? this.buttonInPlaceOf(name) : null);
      const next = remains ? focused : (replacement() ?? this.root.querySelector(".view"));
      next?.focus({ preventScroll: true });
    };
  }

  /** The last button of the same name, or else the view's main one. @param {string} name */
  buttonInPlaceOf(name) {
    const buttons = [...this.root.querySelectorAll("button:enabled:not([name=view])")];
    return buttons.findLast((button) => button.name === name) ?? this.root.querySelector("[data-home]");
  }

  morph(html = this.html("root")) {
    /** An element marked data-own is a script's to fill. @param {Element} old @param {Element} fresh */
    const mayMorph = (old, fresh) => {
      const isOwn = old.hasAttribute?.("data-own") && old.id === fresh.id;
      return !isOwn && !old.isEqualNode(fresh);
    };
    /** @param {string} attribute @param {Element} element */
    const mayUpdate = (attribute, element) => {
      if (attribute === "open" || attribute === "data-done") return false; // the browser sets these
      if (!(element instanceof HTMLInputElement && this.isAhead(element))) return true;
      const isTicked = element.type === "radio" || element.type === "checkbox";
      return attribute !== (isTicked ? "checked" : "value");
    };
    Idiomorph.morph(this.body, html, {
      morphStyle: "innerHTML",
      restoreFocus: false,
      callbacks: { beforeNodeMorphed: mayMorph, beforeAttributeUpdated: mayUpdate },
    });
    // An input that the visitor has changed no longer follows its attributes.
    for (const input of this.body.querySelectorAll("input:not([type=file], [data-own])")) {
      if (this.isAhead(input)) continue;
      input.checked = input.defaultChecked;
      if (input.type !== "checkbox" && input.value !== input.defaultValue) input.value = input.defaultValue;
    }
  }

  // The numbers come first: the plots wait until those are on the screen.
  draw() {
    this.drawing ||= requestAnimationFrame(() =>
      setTimeout(() => {
        this.drawing = 0;
        for (const plot of Object.values(this.plots)) plot.draw();
      }),
    );
  }

  get isWaiting() {
    return this.root.hasAttribute("data-waiting");
  }

  // An answer that is on its way must not be mistaken for the one on the screen. See stale.css.
  hideResults() {
    this.root.toggleAttribute("data-waiting", true);
    for (const value of this.root.querySelectorAll("[data-value]")) value.textContent = "…";
    for (const input of this.root.querySelectorAll("input")) {
      input.toggleAttribute("data-chosen", this.edited.has(input) || this.isPending(input.name, input.value));
    }
  }
}
