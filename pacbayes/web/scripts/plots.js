// Draws marks into the Bokeh figures that Python built. See plots/canvas.py.

const BASE_FONT = 15;
const SLIDE = { width: 960, height: 540, margin: 24, type: 20 }; // of a saved picture

// The figure in the page's own colours, and with type and lines that grow with the page's type.
function styled(json, style) {
  const scale = parseFloat(style.fontSize) / BASE_FONT;
  return JSON.parse(json, (key, value) => {
    if (typeof value === "string" && value.startsWith("var(")) return style.getPropertyValue(value.slice(4, -1)).trim();
    if (typeof value === "string" && /^\d+px$/.test(value)) return `${parseFloat(value) * scale}px`;
    if ((key === "line_width" || key === "size") && value?.type === "value")
      return { ...value, value: value.value * scale };
    return key === "line_width" && typeof value === "number" ? value * scale : value;
  });
}

async function embedFigure(item, element) {
  await window.bokehLoaded; // a page that starts before BokehJS sets this promise
  const views = await Bokeh.embed.embed_item(item, element);
  return views.roots[0];
}

function removeFigure(view) {
  const owner = view.model.document;
  Bokeh.index.delete(view);
  view.remove();
  Bokeh.documents.splice(Bokeh.documents.indexOf(owner), 1);
}

// Lines of text that fit a width.
function wrapped(text, font, width) {
  const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  ruler.font = font;
  const lines = [""];
  for (const word of text.split(/\s+/)) {
    if (ruler.measureText(`${lines.at(-1)} ${word}`).width > width) lines.push(word);
    else lines.push(`${lines.pop()} ${word}`.trim());
  }
  return lines;
}

export class Plot {
  element = document.createElement("div");
  look = "";
  ghosts = {};
  axes = {};
  work = Promise.resolve();

  // The last state stays as a ghost; through one `gesture`, the state in which it began.
  set(place, text, figures, gesture) {
    if (this.element.parentNode !== place) place.replaceChildren(this.element);
    if (text === this.text) return;
    const [last, marks] = [this.marks, JSON.parse(text)];
    const moved = JSON.stringify(last?.data) !== JSON.stringify(marks.data);
    if (last?.subject !== marks.subject || last.figure !== marks.figure) Object.assign(this, { ghosts: {}, axes: {} });
    else if (!marks.ghost) this.ghosts = {};
    else if (moved && !(gesture && gesture === this.gesture)) this.ghosts = last.data;
    for (const name of ["x", "y"]) {
      this.axes[name] = marks[name].find(({ range }) => `${range}` === `${this.axes[name]?.range}`) ?? marks[name][0];
    }
    this.text = text;
    this.marks = marks;
    this.gesture = gesture;
    this.json = figures(marks.figure);
    this.element.setAttribute("role", "img");
    this.element.setAttribute("aria-label", marks.description);
    this.element.toggleAttribute("data-ghost", Object.keys(this.ghosts).length > 0);
  }

  draw() {
    this.work = this.work.catch(console.error).then(async () => {
      if (!this.element.isConnected) return;
      const style = getComputedStyle(this.element);
      const look = [this.marks.figure, style.fontSize, style.color].join();
      if (look !== this.look) {
        if (this.view) removeFigure(this.view);
        [this.view, this.look] = [undefined, ""];
        try {
          this.view = await embedFigure(styled(this.json, style), this.element);
        } catch (error) {
          if (this.element.isConnected) throw error;
          return; // the visitor left the view while Bokeh was building
        }
        [this.look, this.drawn] = [look, undefined];
      }
      if (this.drawn !== this.marks && look.startsWith(`${this.marks.figure},`))
        this.fill(this.view.model, this.ghosts);
      this.drawn = this.marks;
    });
  }

  fill(figure, ghosts) {
    const { x, y } = this.axes;
    const data = { ...this.marks.data };
    for (const [name, columns] of Object.entries(this.marks.data)) {
      data[`ghost:${name}`] = ghosts[name] ?? Object.fromEntries(Object.keys(columns).map((column) => [column, []]));
    }
    for (const [name, [at, anchor]] of Object.entries(x.labels ?? {})) {
      const [dx, dy] = [anchor.endsWith("left") ? 6 : -6, anchor.startsWith("top") ? 4 : -4];
      data[name] = { ...data[name], x: [at], anchor: [anchor], dx: [dx], dy: [dy] };
    }
    for (const [name, columns] of Object.entries(data))
      figure.document.get_model_by_name(name)?.setv({ data: columns });
    for (const [range, [axis], wanted] of [
      [figure.x_range, figure.below, x],
      [figure.y_range, figure.left, y],
    ]) {
      range.setv({ start: wanted.range[0], end: wanted.range[1] });
      if (wanted.label) axis.axis_label = wanted.label;
    }
  }

  // A copy at the size of a slide, drawn out of sight by Bokeh's SVG backend, under a title and any warnings.
  async asSvg([title, ...warnings]) {
    const { width, height, margin, type } = SLIDE;
    const stage = document.createElement("div");
    stage.style.cssText = `position: fixed; left: -200vw; top: 0; width: ${width}px; height: ${height}px; font-size: 22px`;
    this.element.after(stage);
    const style = getComputedStyle(stage);
    const item = styled(this.json, style);
    Object.assign(item.doc.roots[0].attributes, { output_backend: "svg", min_border: margin, min_border_left: 110 });
    const view = await embedFigure(item, stage);
    this.fill(view.model, {});
    await view.ready;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const picture = new DOMParser().parseFromString(
      view.export("svg", false).ctx.get_serialized_svg(true),
      "image/svg+xml",
    );

    const add = (parent, tag, attributes) => {
      const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    const font = `${type}px ${style.fontFamily}`;
    const lines = [title, ...warnings].flatMap((text, i) =>
      wrapped(text, font, width - 3 * margin).map((line) => [line, i ? "--alarm" : "--ink"]),
    );
    const top = margin / 2 + 1.4 * type * lines.length;
    const svg = add(document.createDocumentFragment(), "svg", {
      width,
      height: top + height,
      viewBox: `0 0 ${width} ${top + height}`,
    });
    add(svg, "rect", { width: "100%", height: "100%", fill: style.getPropertyValue("--paper").trim() });
    for (const [i, [line, colour]] of lines.entries()) {
      const look = { fill: style.getPropertyValue(colour).trim(), "font-size": type, "font-family": style.fontFamily };
      add(svg, "text", { x: margin, y: margin / 2 + 1.4 * type * (i + 1), ...look }).textContent = line;
    }
    add(svg, "g", { transform: `translate(0 ${top})` }).append(...picture.documentElement.childNodes);
    removeFigure(view);
    stage.remove();
    return new XMLSerializer().serializeToString(svg);
  }
}
