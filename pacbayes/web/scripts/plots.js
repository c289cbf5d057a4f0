// Draws marks into the Bokeh figures that Python built. See plots/canvas.py.

const BASE_FONT = 15;

// The figure in the page's own colours, and with type and lines that grow with the page's type.
function styled(json, style) {
  const scale = parseFloat(style.fontSize) / BASE_FONT;
  return JSON.parse(json, (key, value) => {
    if (typeof value === "string" && value.startsWith("var(")) return style.getPropertyValue(value.slice(4, -1)).trim();
    if (typeof value === "string" && /^\d+px$/.test(value)) return `${parseFloat(value) * scale}px`;
    if ((key === "line_width" || key === "size") && value?.type === "value")
      return { ...value, value: value.value * scale };
    return /^(line_width|offset|min_border_)/.test(key) && typeof value === "number" ? value * scale : value;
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

export class Plot {
  element = document.createElement("div");
  builtFor = ""; // the figure, font size and colour of the Bokeh view
  ghosts = {};
  axes = {};
  work = Promise.resolve();

  // Python's drawing in the first HTML. It covers Bokeh's figure until that is drawn.
  get still() {
    return this.element.parentNode?.querySelector("svg[data-plot]");
  }

  // The last state stays as a ghost; through one `gesture`, the state in which it began.
  set(place, text, figures, gesture) {
    if (this.element.parentNode !== place) place.append(this.element);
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
    if (this.still?.getAttribute("aria-label") !== marks.description) this.still?.remove();
    this.element.setAttribute("role", "img");
    this.element.setAttribute("aria-label", marks.description);
    this.element.toggleAttribute("data-ghost", Object.keys(this.ghosts).length > 0);
  }

  draw() {
    this.work = this.work.catch(console.error).then(async () => {
      if (!this.element.isConnected) return;
      const style = getComputedStyle(this.element);
      const wanted = [this.marks.figure, style.fontSize, style.color].join();
      if (wanted !== this.builtFor) {
        if (this.view) removeFigure(this.view);
        [this.view, this.builtFor] = [undefined, ""];
        try {
          this.view = await embedFigure(styled(this.json, style), this.element);
        } catch (error) {
          if (this.element.isConnected) throw error;
          return; // the visitor left the view while Bokeh was building
        }
        [this.builtFor, this.drawn] = [wanted, undefined];
      }
      if (this.drawn !== this.marks && wanted.startsWith(`${this.marks.figure},`))
        this.fill(this.view.model, this.ghosts);
      this.drawn = this.marks;
      if (this.still) await this.view.ready.then(() => this.still?.remove());
    });
  }

  fill(figure, ghosts) {
    const { x, y } = this.axes;
    const data = { ...this.marks.data };
    for (const [name, columns] of Object.entries(this.marks.data)) {
      data[`ghost:${name}`] = ghosts[name] ?? Object.fromEntries(Object.keys(columns).map((column) => [column, []]));
    }
    for (const name of Object.keys(this.marks.data).filter((each) => each.endsWith("_label"))) {
      const [at, anchor] = x.labels[name] ?? [NaN, "top_left"]; // Bokeh draws nothing at NaN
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
}
