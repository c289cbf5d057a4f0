// What the browser does by itself: copying, saving, reading a file and finding a point in the triangle.

const CHUNK = 2 ** 18; // bytes of an upload in one message, few enough not to hold up other visitors

async function copy(button, text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return prompt("Copy this:", text); // a page on plain http has no clipboard
  }
  button.dataset.done = "Copied";
  setTimeout(() => delete button.dataset.done, 1500);
}

function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function readChunk(file, offset) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").pop());
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file.slice(offset, offset + CHUNK));
  });
}

// The three weights at a point, in whole hundredths. The first corner is at the top, the second at the left.
function weightsAt(triangle, { clientX, clientY }) {
  const box = triangle.getBoundingClientRect();
  const [x, y] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  const clamped = (share, most) => Math.max(0, Math.min(most, Math.round(100 * share)));
  const first = clamped(1 - y, 100);
  const second = clamped((1 + y) / 2 - x, 100 - first);
  return [first, second, 100 - first - second].map((hundredths) => hundredths / 100).join();
}
