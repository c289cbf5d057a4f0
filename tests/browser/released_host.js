// Fits each pacbayes iframe to its content, and tells it whether this page is light or dark.
(() => {
  const frames = () => [...document.querySelectorAll('iframe[src*="embed=1"]')];
  const tell = () => frames().forEach((frame) => {
    const [r, g, b] = getComputedStyle(frame).color.match(/[\d.]+/g).map(Number); // light text: a dark page
    frame.contentWindow.postMessage({ pacbayes: "theme", theme: r + g + b > 384 ? "dark" : "light" }, "*");
  });
  addEventListener("message", ({ source, data }) => {
    const frame = frames().find((each) => each.contentWindow === source);
    if (frame && data?.pacbayes === "height") { frame.style.height = `${data.height}px`; tell(); }
  });
  const watcher = new MutationObserver(tell);
  addEventListener("load", () => {
    for (const element of [document.documentElement, document.body]) watcher.observe(element, { attributes: true });
    tell();
  });
  addEventListener("transitionend", tell);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", tell);
})();
