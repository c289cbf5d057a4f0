// Sending a file, in chunks that leave room for clicks, and showing how far it has come.

/** @typedef {import("pacbayes/controls").OnInput} OnInput */

const CHUNK = 2 ** 18; // bytes in one message, few enough not to hold up other visitors

/**
 * As base64; empty if the file has changed or gone, which Python then says.
 * @param {File} file
 * @param {number} offset
 */
function read(file, offset) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(`${reader.result ?? ""}`.split(",").pop());
    reader.readAsDataURL(file.slice(offset, offset + CHUNK));
  });
}

/** @param {import("pacbayes/app").App} app */
export default function data({ root, page, connection }) {
  /** @type {File} */
  let newest;

  /**
   * These messages are `background`: until the last, the result on the screen is as current as before.
   * @param {File} file
   */
  async function upload(file) {
    newest = file;
    await connection.send("upload", `${file.size} ${file.name}`, { background: true });
    for (let offset = 0; offset < file.size && page.data("receiving"); offset += CHUNK) {
      const chunk = await read(file, offset);
      if (newest !== file) return;
      root.querySelector("#sent")?.setAttribute("value", `${offset / file.size}`);
      await connection.send("chunk", chunk, { background: true });
    }
  }

  root.addEventListener("click", (/** @type {Event & OnInput} */ { target }) => {
    if (target.id === "choose-file") connection.send("prepare", "0", { background: true });
  });
  root.addEventListener("change", (/** @type {Event & OnInput} */ { target }) => {
    if (target.id !== "choose-file" || !target.files?.length) return;
    upload(target.files[0]);
    target.value = ""; // so that the same file, once corrected, can be chosen again
  });
  // A file that missed the box would otherwise take the page's place.
  for (const type of ["dragover", "dragleave", "drop"]) {
    root.addEventListener(type, (/** @type {DragEvent} */ event) => {
      const box = root.querySelector("#drop");
      if (!box || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      box.toggleAttribute("data-over", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) upload(event.dataTransfer.files[0]);
    });
  }
  // The page leaves each fold as the visitor set it, so the preview is opened here.
  page.addEventListener("shown", () => root.querySelector(".needs-decision")?.setAttribute("open", ""));
  // One chosen in the first HTML, before this script ran.
  const early = root.querySelector("#choose-file")?.files[0];
  if (early) upload(early);
}
