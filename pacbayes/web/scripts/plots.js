// Draws marks into the Bokeh figures that Python built. See plots/canvas.py.

const BASE_FONT = 15;

/**
 * The figure in the page's own colours, and with type and lines that grow with the page's type.
 * @param {string} json
 * @param {CSSStyleDeclaration} style
 */
function styled(json, style) {
  const scale = parseFloat(style.fontSize) / BASE_FONT;
  return JSON.parse(json, (key, value) => {
    if (typeof value === "string") {
      if (value.startsWith("var(")) return style.getPropertyValue(value.slice("var(".length, -1)).trim();
      if (/^\d+px$/.test(value)) return `${parseFloat(value) * scale}px`;
    }
    if (!/^(line_width|size|offset|min_border_)/.test(key)) return value;
    if (typeof value === "number") return value * scale;
    return value?.type === "value" ? { ...value, value: value.value * scale } : value;
  });
}

/** Builds a figure in an element, in that element's style. @param {string} json @param {Element} element */
export async function embedFigure(json, element) {
  const item = styled(json, getComputedStyle(element));
  await window.bokehLoaded; // a page that starts before BokehJS sets this promise
  const views = await Bokeh.embed.embed_item(item, element);
  return views.roots[0];
}

/** @param {any} view */
export function removeFigure(view) {
  const owner = view.model.document;
  Bokeh.index.delete(view);
  view.remove();
  Bokeh.documents.splice(Bokeh.documents.indexOf(owner), 1);
}

export class Plot {
  element = document.createElement("div");
  text = ""; // the JSON of the marks
  json = ""; // of the empty figure
  builtFor = ""; // the figure, font size and colour of the Bokeh view
  /** The data of the last state, which is drawn faintly. @type {Record<string, object>} */
  ghosts = {};
  /** The x and the y that are in use, out of those that the marks offer. @type {Record<string, any>} */
  axes = {};
  work = Promise.resolve();

  /** @param {(figure: string) => string} jsonOfFigure */
  constructor(jsonOfFigure) {
    this.jsonOfFigure = jsonOfFigure;
  }

  // Python's drawing in the first HTML. It covers Bokeh's figure until that is drawn.
  get still() {
    return this.element.parentNode?.querySelector("svg[data-plot]");
  }

  /**
   * The last state stays as a ghost; through one `gesture`, the state in which it began.
   * @param {Element} place
   * @param {string} text The marks, as JSON.
   * @param {number} [gesture]
   */
  set(place, text, gesture) {
    if (this.element.parentNode !== place) place.append(this.element);
    if (text === this.text) return;
    /** @type {any} */
    const last = this.marks;
    const marks = JSON.parse(text);
    const isNewSubject = last?.subject !== marks.subject || last.figure !== marks.figure;
    const moved = JSON.stringify(last?.data) !== JSON.stringify(marks.data);
    const continues = gesture && gesture === this.gesture;
    if (isNewSubject) this.axes = {};
    if (isNewSubject || !marks.ghost) this.ghosts = {};
    else if (moved && !continues) this.ghosts = last.data;
    // An axis holds still for as long as the marks offer its range.
    for (const name of ["x", "y"]) {
      /** @type {{ range: number[] }[]} */
      const offered = marks[name];
      this.axes[name] = offered.find(({ range }) => range.join() === this.axes[name]?.range.join()) ?? offered[0];
    }
    this.text = text;
    this.marks = marks;
    this.gesture = gesture;
    this.json = this.jsonOfFigure(marks.figure);
    if (this.still?.getAttribute("aria-label") !== marks.description) this.still?.remove();
    this.element.setAttribute("role", "img");
    this.element.setAttribute("aria-label", marks.description);
    this.element.toggleAttribute("data-ghost", Object.keys(this.ghosts).length > 0);
  }

  draw() {
    this.work = this.work.catch(console.error).then(async () => {
      if (!this.element.isConnected) return;
      const { figure } = this.marks;
      const { fontSize, color } = getComputedStyle(this.element);
      const wanted = [figure, fontSize, color].join();
      if (wanted !== this.builtFor) {
        if (this.view) removeFigure(this.view);
        this.view = this.drawn = undefined;
        this.builtFor = "";
        try {
          this.view = await embedFigure(this.json, this.element);
        } catch (error) {
          if (this.element.isConnected) throw error;
          return; // the visitor left the view while Bokeh was building
        }
        this.builtFor = wanted;
      }
      // Marks for another figure may have come while Bokeh was building. The next `draw` has those.
      if (this.drawn !== this.marks && figure === this.marks.figure) this.fill(this.view.model, this.ghosts);
      this.drawn = this.marks;
      if (this.still) await this.view.ready.then(() => this.still?.remove());
    });
  }

  /** Puts the marks and the axes into a Bokeh figure. @param {any} figure @param {Record<string, object>} ghosts */
  fill(figure, ghosts) {
    const { x, y } = this.axes;
    /** @param {string} name @param {object} data */
    const setSource = (name, data) => figure.document.get_model_by_name(name)?.setv({ data });
    for (const [name, columns] of Object.entries(this.marks.data)) {
      const empty = Object.fromEntries(Object.keys(columns).map((column) => [column, []]));
      setSource(`ghost:${name}`, ghosts[name] ?? empty);
      setSource(name, name.endsWith("_label") ? { ...columns, ...labelPosition(x.labels[name]) } : columns);
    }
    setAxis(figure.x_range, figure.below[0], x);
    setAxis(figure.y_range, figure.left[0], y);
  }
}

/** The columns that place a label, a little away from its anchor. Bokeh draws nothing at NaN. */
function labelPosition([x, anchor] = /** @type {[number, string]} */ ([NaN, "top_left"])) {
  const dx = anchor.endsWith("left") ? 6 : -6;
  const dy = anchor.startsWith("top") ? 4 : -4;
  return { x: [x], anchor: [anchor], dx: [dx], dy: [dy] };
}

/** @param {any} range @param {any} axis @param {{ range: number[], label?: string }} wanted */
function setAxis(range, axis, wanted) {
  range.setv({ start: wanted.range[0], end: wanted.range[1] });
  if (wanted.label) axis.axis_label = wanted.label;
}
