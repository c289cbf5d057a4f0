// A Content-Security-Policy can allow a page's own scripts and still block its <style> elements and style
// attributes. It does allow the styles that a script sets through the CSS object model, so this sets them that way.

/** @type {WeakSet<ShadowRoot>} */
const restoredRoots = new WeakSet();

/** @param {HTMLStyleElement} element */
function sheetFrom(element) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(element.textContent);
  return sheet;
}

/** Now and after each change, also in the shadow roots where Bokeh has its styles. @param {Document | ShadowRoot} root */
function restoreStyles(root) {
  let restored = "";
  const observer = new MutationObserver(restore);
  function restore() {
    const elements = [...root.querySelectorAll("style")];
    const css = elements.map((element) => element.textContent).join("");
    if (css !== restored) root.adoptedStyleSheets = elements.map(sheetFrom);
    restored = css;
    for (const element of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("*"))) {
      const style = element.getAttribute("style");
      if (style) element.style.cssText = style;
      if (element.shadowRoot && !restoredRoots.has(element.shadowRoot)) {
        restoredRoots.add(element.shadowRoot);
        restoreStyles(element.shadowRoot);
      }
    }
    observer.takeRecords(); // of our own changes
  }
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["style"] });
  restore();
}

if (!document.querySelector("style")?.sheet) restoreStyles(document);
