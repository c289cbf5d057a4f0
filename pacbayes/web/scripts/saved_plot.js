// The file for "Save plot as SVG": the kl plot with the axes that the screen has, under its sentence and warnings.

import { embedFigure, removeFigure } from "pacbayes/plots";

const SAVED = { width: 640, height: 340, lineHeight: 20 }; // pixels; the height is the plot's
const CAPTION_LINE = /\S.{0,77}(?=\s|$)/g; // as many words as fit in 78 characters

/** @param {Element} element @param {Record<string, string | number>} attributes */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function svgElement(tag, attributes) {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

/** @param {import("pacbayes/page").Page} page */
export async function plotAsSvg(page) {
  const { width, height, lineHeight } = SAVED;
  const plot = page.plots.kl;
  const { sentence, warnings } = page.data("caption");

  // Bokeh draws a second figure out of sight, so that the file has one size, the light theme and no ghost.
  const sheet = Object.assign(document.createElement("div"), { className: "pacbayes" });
  sheet.style.cssText = `position: fixed; left: 100%; top: 0; width: ${width}px; height: ${height}px`;
  page.root.append(sheet);
  const view = await embedFigure(plot.json, sheet);
  plot.fill(view.model, {});
  await view.ready;
  const drawing = view.export("svg", false).ctx.get_svg();
  const style = getComputedStyle(sheet);

  const caption = svgElement("g", { "font-family": style.fontFamily, "font-size": 15 });
  let y = 0;
  for (const text of [sentence, ...warnings]) {
    const fill = style.getPropertyValue(text === sentence ? "--ink" : "--alarm");
    for (const line of text.match(CAPTION_LINE)) {
      y += lineHeight;
      caption.appendChild(svgElement("text", { x: 6, y, fill })).textContent = line;
    }
  }
  const top = y + lineHeight;
  const size = { width, height: top + height };
  const viewBox = `0 0 ${size.width} ${size.height}`;
  const svg = svgElement("svg", { ...size, viewBox, role: "img", "aria-label": plot.marks.description });
  const paper = svgElement("rect", { ...size, fill: style.backgroundColor });
  svg.append(paper, caption, withAttributes(drawing, { y: top }));

  removeFigure(view);
  sheet.remove();
  return new XMLSerializer().serializeToString(svg);
}
