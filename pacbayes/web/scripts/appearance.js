// The theme and the mode of a page, and an embed's messages to and from the page around it.

/** In a notebook or another Panel app, light text means a dark page. @param {any} root */
function isDarkAround(root) {
  const [red = 0, green = 0, blue = 0] = getComputedStyle(root.parentElement).color.match(/[\d.]+/g) ?? [];
  return +red + +green + +blue > 384;
}

export class Appearance {
  darkSystem = matchMedia("(prefers-color-scheme: dark)");
  /** @type {{ theme: string, embed: boolean, present: boolean } | undefined} */
  wanted;
  colours = ""; // the theme and the mode that the page was last coloured for

  /** @param {any} root @param {boolean} ownsPage @param {() => void} redrawPlots */
  constructor(root, ownsPage, redrawPlots) {
    this.root = root;
    this.ownsPage = ownsPage;
    this.redrawPlots = redrawPlots;
    this.darkSystem.addEventListener("change", () => this.set());
    if (ownsPage) addEventListener("resize", redrawPlots);
    else new MutationObserver(() => this.set()).observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
    if (ownsPage && window.parent !== window) this.listenToHost();
  }

  get otherTheme() {
    return this.root.dataset.theme === "dark" ? "light" : "dark";
  }

  // The theme of what is around us: the page that embeds us, JupyterLab, the system, or another Panel app.
  get autoTheme() {
    if (this.hostTheme) return this.hostTheme;
    const { jpThemeLight } = document.body.dataset;
    if (jpThemeLight) return jpThemeLight === "true" ? "light" : "dark";
    const isDark = this.ownsPage ? this.darkSystem.matches : isDarkAround(this.root);
    return isDark ? "dark" : "light";
  }

  set(wanted = this.wanted) {
    if (!wanted) return;
    this.wanted = wanted;
    const theme = wanted.theme === "auto" ? this.autoTheme : wanted.theme;
    const colours = `${theme} ${wanted.present}`;
    this.root.toggleAttribute("data-embed", wanted.embed);
    this.root.toggleAttribute("data-present", wanted.present);
    if (colours !== this.colours) {
      this.colours = colours;
      this.root.dataset.theme = theme;
      const { backgroundColor } = getComputedStyle(this.root);
      if (this.ownsPage) Object.assign(document.documentElement.style, { colorScheme: theme, backgroundColor });
    }
    this.redrawPlots();
  }

  // host.js is the other side. From here a height and a clicker's keys go out, and only a theme comes in.
  listenToHost() {
    const sendHeight = () => {
      const { width, height } = this.root.getBoundingClientRect();
      // In a closed tab or dropdown there is nothing to measure.
      if (width) parent.postMessage({ pacbayes: "height", height: Math.ceil(height) }, "*");
    };
    new ResizeObserver(sendHeight).observe(this.root);
    addEventListener("keydown", (event) => {
      const turn = { PageDown: 1, PageUp: -1 }[event.key];
      if (!turn || (event.target instanceof HTMLInputElement && event.target.type === "range")) return;
      // Wait for the other listeners: the tour takes these keys until its last slide.
      setTimeout(() => {
        if (!event.defaultPrevented) parent.postMessage({ pacbayes: "turn", turn }, "*");
      });
    });
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || data?.pacbayes !== "theme") return;
      if (!this.hostTheme) sendHeight(); // the host's script may have missed the first height
      this.hostTheme = data.theme === "dark" ? "dark" : "light";
      this.set();
    });
  }
}
