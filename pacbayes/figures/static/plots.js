// Draws marks into the Bokeh figures that Python built. See figures/canvas.py.

const BASE_FONT = 15;

// The figure in the page's own colours, and with type and lines that grow with the page's type.
function styled(json, style) {
  const scale = parseFloat(style.fontSize) / BASE_FONT;
  return JSON.parse(json, (key, value) => {
    if (typeof value === "string" && value.startsWith("var(")) return style.getPropertyValue(value.slice(4, -1)).trim();
    if (typeof value === "string" && /^\d+px$/.test(value)) return `${parseInt(value) * scale}px`;
    if ((key === "line_width" || key === "size") && value?.type === "value") return { ...value, value: value.value * scale };
    return key === "line_width" && typeof value === "number" ? value * scale : value;
  });
}

async function embedFigure(item, element) {
  const views = await Bokeh.embed.embed_item(item, element);
  return views.roots[0];
}

function removeFigure(view) {
  const owner = view.model.document;
  Bokeh.index.delete(view);
  view.remove();
  Bokeh.documents.splice(Bokeh.documents.indexOf(owner), 1);
}

class Plot {
  constructor() {
    this.element = document.createElement("div");
    this.element.setAttribute("role", "img");
    this.ghosts = {};
    this.axes = {};
    this.work = Promise.resolve();
  }

  // A "step" leaves a ghost of the last state, and a "drag" keeps the one from where it began. A "jump", to
  // another view or table, has nothing to compare with.
  set(marks, json, change) {
    if (this.marks && JSON.stringify(this.marks.data) !== JSON.stringify(marks.data)) {
      if (change === "step") this.ghosts = this.marks.data;
      if (change === "jump") Object.assign(this, { ghosts: {}, axes: {} });
    }
    for (const name of ["x", "y"]) {
      const held = marks[name].find(({ range }) => `${range}` === `${this.axes[name]?.range}`);
      this.axes[name] = held ?? marks[name][0];
    }
    Object.assign(this, { marks, json });
    this.element.setAttribute("aria-label", marks.description);
  }

  draw() {
    this.work = this.work.catch(console.error).then(async () => {
      if (!this.element.isConnected) return;
      const style = getComputedStyle(this.element);
      const look = [this.marks.figure, style.fontSize, style.color].join();
      if (look !== this.look) {
        if (this.view) removeFigure(this.view);
        this.view = await embedFigure(styled(this.json, style), this.element);
        this.look = look;
      }
      this.fill(this.view.model, this.ghosts);
    });
  }

  fill(figure, ghosts) {
    const { x, y } = this.axes;
    const data = { ...this.marks.data, ...x.data };
    for (const [name, columns] of Object.entries(this.marks.data)) {
      data[`ghost:${name}`] = ghosts[name] ?? Object.fromEntries(Object.keys(columns).map((column) => [column, []]));
    }
    for (const [name, columns] of Object.entries(data)) figure.document.get_model_by_name(name)?.setv({ data: columns });
    for (const [range, [axis], { range: [start, end], label }] of [[figure.x_range, figure.below, x], [figure.y_range, figure.left, y]]) {
      range.setv({ start, end });
      if (label) axis.axis_label = label;
    }
  }

  // A copy at the size of a slide, drawn out of sight by Bokeh's SVG backend.
  async asSvg(title) {
    const stage = document.createElement("div");
    stage.style.cssText = "position: fixed; left: -200vw; top: 0; width: 960px; height: 540px; font-size: 22px";
    this.element.after(stage);
    const item = styled(this.json, getComputedStyle(stage));
    Object.assign(item.doc.roots[0].attributes, { output_backend: "svg", min_border: 24, min_border_left: 110 });
    const view = await embedFigure(item, stage);
    const { fontFamily, color } = getComputedStyle(stage);
    view.model.title.setv({ text: title, text_font: fontFamily, text_color: color, text_font_size: "17px", standoff: 14 });
    this.fill(view.model, {});
    await view.ready;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const svg = view.export("svg", false).ctx.get_serialized_svg(true);
    removeFigure(view);
    stage.remove();
    return svg;
  }
}
