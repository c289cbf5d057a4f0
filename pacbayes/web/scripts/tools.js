// What the browser does by itself. Each tool waits for the page to be current, so it takes what is shown.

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
  if (
    !(await current(app).then(
      () => true,
      () => false,
    ))
  )
    return flash(button, "Not yet");
  const href = URL.createObjectURL(new Blob([await read()]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function captions({ root }) {
  const lines = [...root.querySelector(".sentence").childNodes].map(({ textContent }) => textContent.trim());
  return lines.filter(Boolean);
}

async function openPage({ connection, link }) {
  await connection.settled();
  const address = new URL(link.href);
  address.searchParams.delete("embed");
  open(address, "_blank");
}

// A button's value names the `data` to copy or to save; for a file, that is its name too.
export const TOOLS = {
  theme: ({ page, connection }) => connection.send("theme", page.appearance.otherTheme, { unseen: true }),
  link: (app, button) => copy(app, button, () => app.link.href),
  page: (app, _, { detail }) => detail > 1 || openPage(app),
  copy: (app, button) => copy(app, button, () => app.page.data(button.value)),
  save: (app, button, event) => save(app, button, event, button.value, () => app.page.data(button.value)),
  svg: (app, button, event) =>
    save(app, button, event, "certificate.svg", () => app.page.plots.kl.asSvg(captions(app))),
};
