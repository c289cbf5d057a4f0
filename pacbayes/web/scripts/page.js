// Shows fragments (see templating.py), changing only what differs: what stays keeps its focus and its drag.
// A "shown" event follows each showing, with the message that it answers, if any.

import { Appearance } from "pacbayes/appearance";
import { Idiomorph } from "pacbayes/idiomorph";
import { Plot } from "pacbayes/plots";

export class Page extends EventTarget {
  fragments = {};
  overlay = {}; // fragments that a view's script shows in place of Python's, as in an animation
  shownAtOnce = []; // controls whose result such a script shows at once, so that nothing need be hidden
  plots = {};
  edited = new Set(); // inputs that the visitor is typing in or dragging
  pressed = false; // a button is under the pointer, and must not move before its click

  constructor(root, ownsPage, isPending) {
    super();
    this.root = root;
    this.body = root.querySelector(".body");
    this.isEditedOrPending = (input) => this.edited.has(input) || isPending(input);
    this.appearance = new Appearance(root, ownsPage, () => this.draw());
  }

  fragment(name) {
    return this.overlay[name] ?? this.fragments[name];
  }

  data(name) {
    return JSON.parse(this.fragment(name) ?? "null");
  }

  html(name) {
    return (this.fragment(name) ?? "").replace(/<!--@(.+?)-->/g, (_, inner) => this.html(inner));
  }

  update(fragments, message) {
    Object.assign(this.fragments, fragments);
    this.show(message);
  }

  show(message) {
    if (this.pressed || !this.fragments.root) return;
    const focused = this.root.querySelector(":focus");
    const [name, selected] = [focused?.name, focused?.selectionEnd > focused?.selectionStart && focused.value];
    this.morph();
    this.root.toggleAttribute("data-connected", true);
    if ("waiting" in this.root.dataset) this.hideResults();
    if (selected && focused.value !== selected) focused.select(); // reached by Tab, to be typed over
    if (focused?.isConnected && !focused.disabled && focused.name === name) focused.focus({ preventScroll: true });
    else if (focused) {
      const alike = [...this.root.querySelectorAll("button:enabled")].filter(
        (each) => name !== "view" && each.name === name,
      );
      const home = focused.matches("button") && (alike.at(-1) ?? this.root.querySelector("[data-home]"));
      const next = home || this.root.querySelector(".view");
      next?.focus({ preventScroll: true });
    }
    for (const place of this.root.querySelectorAll("[data-figure]")) {
      const plot = place.dataset.figure;
      this.plots[plot] ??= new Plot();
      const figures = (figure) => this.fragment(`figure:${figure}`);
      this.plots[plot].set(place, this.fragment(`plot:${plot}`), figures, message?.gesture);
    }
    this.appearance.set(this.data("appearance"));
    this.dispatchEvent(new CustomEvent("shown", { detail: message }));
  }

  // An element marked data-own is a script's to fill. An edited or pending input shows a newer value than Python knows.
  morph(html = this.html("root")) {
    Idiomorph.morph(this.body, html, {
      morphStyle: "innerHTML",
      restoreFocus: false,
      callbacks: {
        beforeNodeMorphed: (old, fresh) =>
          !(old.hasAttribute?.("data-own") && old.id === fresh.id) && !old.isEqualNode(fresh),
        beforeAttributeUpdated: (name, node) =>
          !["open", "data-done"].includes(name) && !(["value", "checked"].includes(name) && this.keeps(node, name)),
      },
    });
    for (const input of this.body.querySelectorAll("input:not([type=file], [data-own])")) {
      if (this.isEditedOrPending(input)) continue;
      input.checked = input.defaultChecked;
      if (input.type !== "checkbox" && input.value !== input.defaultValue) input.value = input.defaultValue;
    }
  }

  keeps(node, attribute) {
    const ticked = ["radio", "checkbox"].includes(node.type);
    return (
      node instanceof HTMLInputElement && attribute === (ticked ? "checked" : "value") && this.isEditedOrPending(node)
    );
  }

  // The numbers come first: the plots wait until those are on the screen.
  draw() {
    this.drawing ??= requestAnimationFrame(() =>
      setTimeout(() => {
        this.drawing = undefined;
        for (const plot of Object.values(this.plots)) plot.draw();
      }),
    );
  }

  // An answer that is on its way must not be mistaken for the one on the screen.
  hideResults() {
    this.root.dataset.waiting = "";
    for (const value of this.root.querySelectorAll("[data-value]")) value.textContent = "…";
  }
}
