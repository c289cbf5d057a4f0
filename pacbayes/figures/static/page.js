// Shows frames, live or offline: their HTML, their plots, their look and their link.

class Page {
  constructor(parent, ownsPage) {
    this.ownsPage = ownsPage;
    this.plots = {};
    this.look = {};
    this.root = document.createElement("div");
    this.root.className = "pacbayes";
    this.root.innerHTML = '<div class="body" data-part="page"></div>';
    parent.append(this.root);

    this.darkSystem = matchMedia("(prefers-color-scheme: dark)");
    this.darkSystem.addEventListener("change", () => this.restyle());
    if (ownsPage) addEventListener("resize", () => this.restyle());
    else new MutationObserver(() => this.restyle()).observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
    if (ownsPage && window.parent !== window) this.talkToHost();
  }

  show({ html, plots, look }, figures, { keepChoices, change = "step" } = {}) {
    this.look = look;
    for (const [part, text] of Object.entries(html)) {
      const element = this.root.querySelector(`[data-part="${part}"]`);
      if (element) morph(element, text, keepChoices);
    }
    for (const [name, marks] of Object.entries(plots)) {
      const plot = (this.plots[name] ??= new Plot());
      const place = this.root.querySelector(`[data-plot="${name}"]`);
      if (plot.element.parentNode !== place) place.replaceChildren(plot.element);
      plot.set(marks, figures[marks.figure], change);
    }
    this.restyle();
  }

  get otherTheme() {
    return this.root.dataset.theme === "dark" ? "light" : "dark";
  }

  restyle() {
    const notebook = { true: "light", false: "dark" }[document.body.dataset.jpThemeLight];
    const around = this.hostTheme ?? notebook ?? (this.ownsPage && this.darkSystem.matches ? "dark" : "light");
    const theme = ["light", "dark"].includes(this.look.theme) ? this.look.theme : around;
    this.root.toggleAttribute("data-embed", Boolean(this.look.embed));
    this.root.toggleAttribute("data-present", Boolean(this.look.present));
    if (this.root.dataset.theme !== theme) this.root.dataset.theme = theme;
    // The numbers come first: the plots wait until those are on the screen.
    this.drawing ??= requestAnimationFrame(() => setTimeout(() => {
      this.drawing = null;
      for (const plot of Object.values(this.plots)) plot.draw();
      if (!this.ownsPage) return;
      document.documentElement.dataset.theme = this.root.dataset.theme;
      document.body.style.background = getComputedStyle(this.root).backgroundColor;
    }));
  }

  // Replacing the link, not pushing it, leaves the back button to the visitor and to a host page.
  setLink(query, state = null) {
    try {
      if (this.ownsPage) history.replaceState(state, "", `?${query}${location.hash}`);
    } catch {
      // A sandboxed frame has no link of its own to keep.
    }
  }

  // host.js is the other side. Only a height goes out, and only a theme comes in.
  talkToHost() {
    const tell = () => parent.postMessage({ pacbayes: "height", height: Math.ceil(this.root.getBoundingClientRect().height) }, "*");
    new ResizeObserver(tell).observe(this.root);
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || data?.pacbayes !== "theme") return;
      if (!this.hostTheme) tell(); // the host's script may have missed the first height
      this.hostTheme = data.theme === "dark" ? "dark" : "light";
      this.restyle();
    });
  }
}
