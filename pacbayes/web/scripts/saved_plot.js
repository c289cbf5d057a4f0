// The file for "Save plot as SVG": the kl plot with the axes that the screen has, under its sentence and warnings.

import { embedFigure, removeFigure } from "pacbayes/plots";

const CAPTION_LINE = /\S.{0,77}(?=\s|$)/g; // as many words as fit in 78 characters

/** @param {import("pacbayes/page").Page} page */
export async function plotAsSvg(page) {
  const plot = page.plots.kl;
  const { sentence, warnings } = page.data("caption");
  const lines = [sentence, ...warnings].flatMap((text) => text.match(CAPTION_LINE));
  const width = 640;
  const height = 350 + 22 * lines.length;

  // Bokeh draws a second figure out of sight, so that the file has one width, the light theme and no ghost.
  const sheet = document.createElement("div");
  sheet.className = "pacbayes";
  sheet.style.cssText = `position: fixed; left: 100%; width: ${width}px; height: ${height}px`;
  page.root.append(sheet);
  const view = await embedFigure(plot.json, sheet);
  const figure = view.model;
  plot.fill(figure, {});
  // SVG renderers overflow on huge coordinates, so the curve stops far above the frame.
  const { p, kl } = plot.marks.data.curve;
  const clipped = kl.map((/** @type {number} */ y) => Math.min(y, 100 * figure.y_range.end));
  figure.document.get_model_by_name("curve").data = { p, kl: clipped };
  // The title names the vertical axis. A copy of it stays beside the axis, and the outer one becomes the caption.
  figure.add_layout(figure.title.clone(), "above");
  figure.title.setv({
    text: lines.join("\n"),
    text_color: getComputedStyle(sheet).color,
    text_font_size: "15px",
    offset: 6 - figure.min_border_left, // from the picture's edge, and not the frame's
  });
  await view.ready;
  const svg = view.export("svg", false).ctx.get_svg();
  removeFigure(view);
  sheet.remove();

  // Bokeh writes each text twice, the second time as an outline that does not show.
  for (const outline of svg.querySelectorAll("text[stroke-opacity='0']")) outline.remove();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", plot.marks.description);
  return new XMLSerializer().serializeToString(svg);
}
