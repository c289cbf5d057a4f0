// A Content-Security-Policy can allow a page's own scripts and still block its <style> elements and style
// attributes. It does allow the styles that a script sets through the CSS object model, so this sets them that way.

/** Now and after each change, also in the shadow roots where Bokeh has its styles. @param {Document | ShadowRoot} root */
function restoreStyles(root) {
  const sheet = new CSSStyleSheet();
  root.adoptedStyleSheets = [sheet];
  const observer = new MutationObserver(restore);
  function restore() {
    sheet.replaceSync([...root.querySelectorAll("style")].map((style) => style.textContent).join("\n"));
    for (const element of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("*"))) {
      const style = element.dataset.style ?? element.getAttribute("style"); // lookup.js writes the first
      if (style) element.style.cssText = style;
      if (element.shadowRoot?.adoptedStyleSheets.length === 0) restoreStyles(element.shadowRoot);
    }
    observer.takeRecords(); // of our own changes
  }
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["style", "data-style"] });
  restore();
}

if (!document.querySelector("style")?.sheet) restoreStyles(document);
