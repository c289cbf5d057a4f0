// The buttons that copy, save or open something. Each waits until the results are current.

// Resolves once the results are current, and rejects if a refused field keeps them from being so.
async function current({ root, connection }) {
  await connection.settled();
  const refused = root.querySelector("[aria-invalid]");
  refused?.focus();
  if (refused) throw new Error("a field is refused");
}

function flash(button, word) {
  button.dataset.done = word;
  setTimeout(() => delete button.dataset.done, 1500);
}

async function copy(app, button, read) {
  const text = current(app).then(() => `${read()}`);
  try {
    // Safari lets only the click itself reach the clipboard, so the text goes there as a promise.
    const blob = text.then((words) => new Blob([words], { type: "text/plain" }));
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    flash(button, "Copied");
  } catch {
    // A page on plain http has no clipboard.
    await text.then((words) => prompt("Copy this:", words)).catch(() => flash(button, "Not yet"));
  }
}

async function save(app, button, { detail }, name, read) {
  if (detail > 1) return;
  const text = await current(app)
    .then(read)
    .catch(() => null);
  if (!text) return flash(button, "Not yet");
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function plotAsSvg({ connection, page }) {
  await connection.send("draw_svg", "", { background: true });
  return page.fragments.svg;
}

async function openPage({ connection, link }) {
  await connection.settled();
  const address = new URL(link.href);
  address.searchParams.delete("embed");
  open(address, "_blank");
}

// A button's value names the `data` to copy or to save; for a file, that is its name too.
export const TOOLS = {
  theme: ({ page, connection }) => connection.send("theme", page.appearance.otherTheme, { background: true }),
  link: (app, button) => copy(app, button, () => app.link.href),
  page: (app, _, { detail }) => detail > 1 || openPage(app),
  copy: (app, button) => copy(app, button, () => app.page.data(button.value)),
  save: (app, button, event) => save(app, button, event, button.value, () => app.page.data(button.value)),
  svg: (app, button, event) => save(app, button, event, "certificate.svg", () => plotAsSvg(app)),
};
