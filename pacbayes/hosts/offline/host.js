// For a page with pacbayes iframes. It starts each when it nears the screen, downloads their file once,
// fits each to its content, and tells it whether this page is light or dark. Where embed.html gave a still
// figure, that stays until the iframe is ready, and in print.
(() => {
  const EMBEDS = 'iframe[src*="embed=1"], .pacbayes-embed > iframe';
  const STYLES = `
    @media screen {
      .pacbayes-embed > iframe { display: block !important; }
      .pacbayes-embed:not([data-live]) { position: relative; min-height: 640px; overflow: clip; }
      .pacbayes-embed:not([data-live]) > iframe { position: absolute; top: 0; opacity: 0; }
      .pacbayes-embed[data-live] > .pacbayes-still { display: none; }
    }
    @media print {
      .pacbayes-still { break-inside: avoid; }
      .pacbayes-hint { display: none; }
    }`;
  const WIDE = 1140; // pixels, from which every view has its widest layout
  if (Reflect.has(window, "pacbayesHost")) return;
  Reflect.set(window, "pacbayesHost", true);

  const frames = () => /** @type {HTMLIFrameElement[]} */ ([...document.querySelectorAll(EMBEDS)]);
  const known = new WeakSet();
  const files = new Map();

  // A frame that is put back into the page begins anew; one that is sent elsewhere adds to the page's history.
  function restart(frame, html) {
    const [parent, next] = [frame.parentNode, frame.nextSibling];
    frame.remove();
    if (html === undefined) frame.removeAttribute("srcdoc");
    else frame.srcdoc = html;
    frame.loading = "eager";
    parent?.insertBefore(frame, next);
  }

  // Each link is another address, so frames that fetched the file themselves would each download it.
  // Nothing is gained for a server's page, and a file on disk or on another site cannot be read from here.
  async function download(frame) {
    const { origin, pathname, protocol } = new URL(frame.src);
    const isShared = origin === window.origin && protocol.startsWith("http") && /\.html?$/.test(pathname);
    if (!isShared || frame.hasAttribute("sandbox")) return undefined;
    const text = (answer) => (answer.ok ? answer.text() : undefined);
    if (!files.has(pathname)) files.set(pathname, fetch(pathname).then(text));
    return files.get(pathname).catch(() => undefined);
  }

  const nearing = new IntersectionObserver(
    async (entries) => {
      const near = entries.filter(({ isIntersecting }) => isIntersecting).map(({ target }) => target);
      for (const frame of near) nearing.unobserve(frame);
      for (const frame of near) restart(frame, await download(frame));
    },
    { rootMargin: "400px" },
  );

  function deferNewFrames() {
    for (const frame of frames().filter((each) => !known.has(each))) {
      known.add(frame);
      frame.inert = frame.matches(".pacbayes-embed > *");
      if (frame.srcdoc && !frame.src) continue; // it holds its own page
      if (!frame.inert && frame.contentDocument?.querySelector(".pacbayes")) continue; // it started before this script
      restart(frame, "");
      nearing.observe(frame);
    }
  }

  // Light text means a dark page. A canvas turns a colour in any notation into red, green and blue.
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  function themeAround(frame) {
    if (!canvas) return "light";
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = getComputedStyle(frame).color;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
    return red + green + blue > 384 ? "dark" : "light";
  }

  function sendTheme() {
    for (const frame of frames())
      frame.contentWindow?.postMessage({ pacbayes: "theme", theme: themeAround(frame) }, "*");
  }

  addEventListener("message", ({ source, data }) => {
    const frame = frames().find((each) => each.contentWindow === source);
    if (frame?.closest(".reveal") && data?.pacbayes === "turn")
      Reflect.get(window, "Reveal")?.[data.turn > 0 ? "next" : "prev"]();
    if (frame && data?.pacbayes === "ready") {
      frame.closest(".pacbayes-embed")?.setAttribute("data-live", "");
      frame.inert = false;
      fitSlide(frame);
    }
    if (!frame || data?.pacbayes !== "height") return;
    frame.style.boxSizing = "content-box";
    frame.style.height = `${data.height}px`;
    fitSlide(frame);
    sendTheme();
  });

  // A reveal.js slide, as in Quarto, does not scroll: the frame shrinks into the room that is left on it.
  function fitSlide(frame) {
    const [deck, slide] = [frame.closest(".reveal .slides"), frame.closest("section")];
    if (!deck || !slide) return;
    const room = frame.parentElement.clientWidth;
    // Side by side with text, it keeps its column; otherwise it is laid out wide, and so not tall.
    const width = room > 0.8 * slide.offsetWidth ? Math.max(room, WIDE) : room;
    if (!width) return;
    const size = { width: `${width}px`, maxWidth: "none", maxHeight: "none" };
    Object.assign(frame.style, size, { transformOrigin: "top left", display: "block" });
    const above =
      (frame.getBoundingClientRect().top - slide.getBoundingClientRect().top) *
      (slide.offsetWidth / slide.getBoundingClientRect().width);
    const scale = Math.max(0.5, Math.min(room / width, (deck.offsetHeight - above) / frame.offsetHeight));
    const margins = {
      marginLeft: `${(room - scale * width) / 2}px`,
      marginBottom: `${(scale - 1) * frame.offsetHeight}px`,
    };
    Object.assign(frame.style, { scale }, margins);
  }

  function watchTheme() {
    const watcher = new MutationObserver(sendTheme);
    for (const element of [document.documentElement, document.body]) watcher.observe(element, { attributes: true });
    sendTheme();
  }

  new MutationObserver(deferNewFrames).observe(document.documentElement, { childList: true, subtree: true });
  deferNewFrames();
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", watchTheme);
  else watchTheme();
  addEventListener("transitionend", sendTheme);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", sendTheme);
  // Not a style element, which a Content-Security-Policy or a theme's instant navigation may take away.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  document.adoptedStyleSheets.push(sheet);
})();
