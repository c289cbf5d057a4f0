// The Panel component in a notebook, or in someone else's app.

import { App } from "pacbayes/app";

/** @param {{ model: any, el: any }} component */
export function render({ model, el }) {
  const style = Object.assign(document.createElement("style"), { textContent: model.css });
  const root = Object.assign(document.createElement("div"), { className: "pacbayes boxed" });
  root.innerHTML = '<div class="body"></div>';
  el.append(style, root);
  // JupyterLab would otherwise take Enter, and every letter, for its own shortcuts.
  el.getRootNode().host?.setAttribute("data-lm-suppress-shortcuts", "true");
  const app = new App(root, false);
  app.page.update(model.fragments);
  app.connection.attach(model);
}
