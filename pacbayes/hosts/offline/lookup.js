// Answers a control's message in an exported file, with the fragments that tables.py stored.

import { readLink, renamed } from "pacbayes/read_link";

// Resolves once a pack has arrived, so that on a slow line the first view answers before the rest of the file is here.
function packElement(name) {
  return new Promise((resolve) => {
    const check = () => {
      const element = document.getElementById(`pack:${name}`);
      if (element?.nextElementSibling || document.readyState !== "loading") resolve(element);
    };
    new MutationObserver(check).observe(document.body, { childList: true });
    document.addEventListener("readystatechange", check);
    check();
  });
}

// On a docs site, the packs of an inline example are in a script beside the page. See export.py.
function loadExample(id, address) {
  const version = document.querySelector("meta[name=pacbayes]")?.getAttribute("content");
  const src = new URL(`pacbayes-example-${id}.js?v=${version}`, address);
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src, onerror: reject });
    script.onload = () => (window.pacbayesExample ? resolve(undefined) : reject());
    document.head.append(script);
  });
}

async function unpack(name) {
  const packed = atob(window.pacbayesExample?.[name] ?? (await packElement(name)).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

export async function openLookup({ address, query }) {
  const example = new URLSearchParams(query).get("example")?.match(/^[0-9a-f]{12}$/)?.[0];
  if (example) await loadExample(example, address);
  const lookup = new Lookup(JSON.parse(await unpack("index")), query, example);
  await lookup.load(lookup.fields.view);
  return lookup;
}

export async function loadBokeh() {
  const textContent = await unpack("bokeh");
  document.head.append(Object.assign(document.createElement("script"), { textContent }));
}

class Lookup {
  tables = {}; // of the views that have been opened
  alerts = [];

  constructor(index, query, example) {
    this.example = example;
    this.index = index;
    this.fields = { ...index.defaults };
    this.open(query);
  }

  on(_, listener) {
    this.listener = listener;
  }

  async send_msg({ id, name, value }) {
    if (name === "open") this.open(value);
    else if (!["hello", "ping", "draw_svg"].includes(name)) this.act(name, value);
    await this.load(this.fields.view);
    this.listener({ ...(name === "ping" ? {} : this.frame()), answers: id });
  }

  async load(view) {
    if (this.tables[view]) return;
    const { tables, fragments } = JSON.parse(await unpack(`view:${view}`));
    Object.assign(this.index.fragments, fragments);
    this.tables[view] = tables;
  }

  // Other views stay as they were left, though a link does not speak of them.
  open(query) {
    const { given, alerts } = readLink(query, this.index);
    for (const [name, text] of Object.entries(this.index.defaults)) {
      if ((this.index.owners[name] ?? given.view) === given.view) this.fields[name] = text;
    }
    this.go(given, true);
    const lost = Object.keys(given).filter(
      (name) => ![this.fields[name], this.index.defaults[name]].includes(given[name]),
    );
    const cause = "Without a server, it cannot be combined with the link's other values";
    this.alerts = [...alerts, ...lost.map((name) => `The link's ${name} was ignored. ${cause}`)];
  }

  act(name, value) {
    this.alerts = [];
    if (name === "view" && value !== this.fields.view) this.go({ ...this.grid.onReturn, view: value }, true);
    else if (name in this.fields) this.go({ [name]: value });
    else this.go(this.actions[`${name}=${value}`] ?? {});
  }

  // To the state that has the `wanted` values, and otherwise is nearest to this one.
  go(wanted, entering = false) {
    const { grids, defaults } = this.index;
    const view = wanted.view ?? this.fields.view;
    const offered = new Set(grids[view].flatMap(({ axes }) => Object.keys(axes)));
    const options = grids[view].map((grid) => {
      const fields = { ...this.fields, ...(entering && grid.usual), ...wanted };
      let distance = 0;
      for (const [place, [name, values]] of Object.entries(grid.axes).entries()) {
        // A slider writes 0.5 where Python may have written 0.50.
        const found = values.find((each) => each === fields[name]) ?? values.find((each) => +each === +fields[name]);
        if (found === undefined) distance += (name in wanted ? 1e6 : 1e3) / 2 ** place;
        fields[name] = found ?? [grid.usual[name], defaults[name]].find((each) => values.includes(each)) ?? values[0];
      }
      const unused = [...offered].filter((name) => !grid.axes[name] && fields[name] !== defaults[name]);
      return { grid, fields, unused, distance: distance + unused.length };
    });
    const nearest = options.reduce((best, option) => (option.distance < best.distance ? option : best));
    this.grid = nearest.grid;
    this.fields = nearest.fields;
    this.unused = nearest.unused;
  }

  link() {
    const { defaults, owners } = this.index;
    const { view } = this.fields;
    const changed = Object.entries(this.fields).filter(
      ([name, text]) =>
        text !== (this.grid.usual[name] ?? defaults[name]) &&
        (owners[name] ?? view) === view &&
        ![...this.unused, "prior", "classifiers"].includes(name), // a file offers no choice of those two
    );
    const query = new URLSearchParams(changed);
    // A usual value is written too, where an alias would imply another.
    for (const name of renamed(query, this.index.aliases).keys()) query.set(name, this.fields[name]);
    if (this.example) query.set("example", this.example);
    return `${query}`.replaceAll("%2C", ",");
  }

  frame() {
    const { view, theme, embed, present } = this.fields;
    const { axes } = this.grid;
    const found = {};
    const tables = this.tables[view][this.index.grids[view].indexOf(this.grid)];
    for (const [name, [fields, numbers]] of Object.entries(tables)) {
      const row = fields.reduce((row, field) => row * axes[field].length + axes[field].indexOf(this.fields[field]), 0);
      if (numbers[row] >= 0) found[name] = this.index.fragments[numbers[row]];
    }
    this.actions = JSON.parse(found.actions);
    Object.assign(found, JSON.parse(found.modes)[embed + present]);
    if (this.alerts.length) {
      const words = Object.assign(document.createElement("p"), { textContent: this.alerts.join(". ") }).innerHTML;
      found.notices = this.index.notices.replace("{alerts}", () => words);
    }
    const appearance = JSON.stringify({ theme, embed: embed === "1", present: present === "1" });
    return { ...found, appearance, link: this.link() };
  }
}
