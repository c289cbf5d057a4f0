// Making elements. Text only ever becomes a text node, so an author's names stay text.
/** @import { Child } from "./types.js" */
import { STYLE_SHEET } from "./data.js";

const styleSheet = new CSSStyleSheet();

/** Not a style element, which a Content-Security-Policy may forbid. @param {Document | ShadowRoot} root */
export function adoptStyles(root) {
  if (!styleSheet.cssRules.length) styleSheet.replaceSync(STYLE_SHEET);
  root.adoptedStyleSheets.push(styleSheet);
}

/** @template {Element} E @param {E} element @param {Record<string, unknown>} attributes @param {Child[]} children */
export function update(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  if (children.length) element.replaceChildren(.../** @type {Node[]} */ (children.filter(Boolean)));
  return element;
}

/**
 * An attribute that is a function listens to the event of that name. A child that is false is left out.
 * @template {string} T @param {T} tag @param {Record<string, unknown>} attributes @param {Child[]} children
 * @returns {T extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[T] : HTMLElement}
 */
export function html(tag, attributes, ...children) {
  return /** @type {any} */ (update(document.createElement(tag), attributes, children));
}

/** @param {string} tag @param {Record<string, unknown>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return update(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** An element with the class pb-`name`. @param {string} name @param {Child[]} children */
export function box(name, ...children) {
  return html("div", { class: `pb-${name}` }, ...children);
}

/** A share of an SVG's width or height. @param {number} share */
export function at(share) {
  return `${100 * share}%`;
}
