// The Panel component: each control's name and value go to Python, and each frame from Python is shown.

const TURNS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }; // a presenter's clicker sends Page keys

export function render({ model, el }) {
  el.append(Object.assign(document.createElement("style"), { textContent: model.css }));
  const page = new Page(el, model.owns_page);
  const connection = new Connection(page, model);
  const { root } = page;
  const unanswered = (model.owns_page && history.state?.unanswered) || [];
  let file, link, linkTimer, newsTimer, lastDragged;

  function show() {
    const frame = JSON.parse(model.frame);
    const message = connection.answered(frame);
    const dragged = message?.dragged && message.name;
    const focused = root.querySelector(":focus");
    const revealed = root.querySelector("[data-reveal]")?.dataset.reveal;
    const keepChoices = connection.choices.length > 0;
    const change = ["view", "news", "address"].includes(message?.name) ? "jump" : dragged && dragged === lastDragged ? "drag" : "step";
    page.show(frame, model.figures, { keepChoices, change });
    lastDragged = dragged;
    if (message?.name === "experiment_edit") root.querySelector("[name=experiment_edit]")?.scrollIntoView({ block: "nearest" });

    // Browsers ignore or refuse a flood of link changes, so a drag writes its link when it pauses.
    clearTimeout(linkTimer);
    const changed = frame.link !== link;
    link = frame.link;
    if (dragged) linkTimer = setTimeout(() => page.setLink(link), 120);
    else if (changed || location.search !== `?${link}`) page.setLink(link);

    if (focused && (!focused.isConnected || focused.disabled || message?.name === "step")) {
      root.querySelector("[data-home], [name=add]:enabled, [name=experiment_edit]")?.focus({ preventScroll: true });
    }
    const result = root.querySelector("[data-reveal]");
    if (revealed !== undefined && result && result.dataset.reveal !== revealed && result.dataset.reveal) {
      result.scrollIntoView({ block: result.getBoundingClientRect().top > innerHeight / 2 ? "start" : "nearest" });
    }

    const { address, news, chunk } = frame.wants;
    if (address && !connection.queue.length) connection.send("address", location.origin + location.pathname);
    clearTimeout(newsTimer);
    if (news) newsTimer = setTimeout(() => connection.send("news", ""), 100);
    if (chunk !== null && ["upload", "chunk"].includes(message?.name)) sendChunk(file, chunk);
  }

  async function sendChunk(from, offset) {
    if (connection.queue.some(({ name }) => name === "upload")) return; // another file has taken its place
    const chunk = await readChunk(from, offset).catch(() => ""); // the server reports a file cut short
    if (from === file) connection.send("chunk", chunk);
  }

  function upload(chosen) {
    if (!chosen) return;
    file = chosen;
    connection.send("upload", `${file.size} ${file.name}`);
  }

  const tools = {
    theme: () => connection.send("theme", page.otherTheme),
    link: (button) => copy(button, `${location.origin}${location.pathname}?${link}`),
    copy: (button) => copy(button, button.dataset.text),
    json: (button) => save("certificate.json", "application/json", button.dataset.text),
    svg: async () => save("certificate.svg", "image/svg+xml", await page.plots.kl.asSvg(root.querySelector(".sentence").firstChild.data.trim())),
  };

  root.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.dataset.tool) tools[button.dataset.tool](button);
    else if (button) connection.send(button.name, button.value);
    else if (event.target.matches("[data-simplex]")) connection.send("posterior", weightsAt(event.target, event));
  });
  root.addEventListener("input", ({ target }) => {
    beingEdited.add(target);
    if (target.type === "range") connection.send(target.name, target.value, true);
  });
  root.addEventListener("change", ({ target }) => {
    beingEdited.delete(target);
    if (target.type === "range") lastDragged = null;
    else if (target.type === "checkbox") connection.send(target.name, target.checked ? "1" : "0");
    else if (target.type !== "file") connection.send(target.name, target.value);
    else {
      upload(target.files[0]);
      target.value = ""; // so that the same file, mended, can be chosen again
    }
  });
  root.addEventListener("focusout", ({ target }) => beingEdited.delete(target));
  for (const type of ["dragover", "drop"]) {
    root.addEventListener(type, (event) => {
      if (!root.querySelector("[data-drop]")) return;
      event.preventDefault();
      if (type === "drop") upload(event.dataTransfer.files[0]);
    });
  }
  if (model.owns_page) {
    document.getElementById("waiting").remove();
    addEventListener("keydown", (event) => {
      const taken = event.composedPath()[0] instanceof HTMLInputElement && event.key.startsWith("Arrow");
      if (!TURNS[event.key] || taken || event.altKey || event.metaKey || !root.querySelector(".tour")) return;
      event.preventDefault();
      connection.send("turn", `${TURNS[event.key]}`);
    });
  }

  model.on("frame", show);
  show();
  if (!model.owns_page) connection.send("news", ""); // "Run all" can change the experiment before this shows
  for (const { name, value } of unanswered) connection.send(name, value);
}
