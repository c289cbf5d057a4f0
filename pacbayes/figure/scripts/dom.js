// Making elements. Text only ever becomes a text node, so an author's names stay text.
/** @import { Child, Shape } from "./types.js" */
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

/** An SVG element for `draw` to fill. @param {Record<string, unknown>} attributes */
export function picture(attributes) {
  return update(document.createElementNS("http://www.w3.org/2000/svg", "svg"), attributes);
}

/**
 * Makes an element's children match `shapes`, whose tags must be the same at each call. It touches only
 * what differs, which is what keeps a drag quick on a slow phone.
 * @param {Element} parent @param {(Shape | string)[]} shapes
 */
export function draw(parent, shapes) {
  for (const [i, shape] of shapes.entries()) {
    const isText = typeof shape === "string";
    if (!parent.childNodes[i]) parent.append(isText ? "" : document.createElementNS(parent.namespaceURI, shape[0]));
    const node = /** @type {Element} */ (parent.childNodes[i]);
    if (isText) {
      if (node.nodeValue !== shape) node.nodeValue = shape;
      continue;
    }
    const [, attributes, ...children] = shape;
    for (const name in attributes)
      if (node.getAttribute(name) !== String(attributes[name])) node.setAttribute(name, String(attributes[name]));
    draw(node, children);
  }
}

/** An element with the class pb-`name`. @param {string} name @param {Child[]} children */
export function box(name, ...children) {
  return html("div", { class: `pb-${name}` }, ...children);
}

/** A share of an SVG's width or height. @param {number} share */
export function at(share) {
  return `${(100 * share).toFixed(2)}%`;
}
