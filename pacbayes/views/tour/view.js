// The arrow keys, and a presenter's clicker, turn the slides.

const TURNS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

export default function tour({ root, connection, ownsPage }) {
  if (!ownsPage) return;
  // The arrows belong to a choice only for someone who came to it by keyboard.
  let pointed = false;
  addEventListener("pointerdown", () => {
    pointed = true;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") pointed = false;
    if (!TURNS[event.key] || event.altKey || event.metaKey || !root.querySelector("#slide")) return;
    if (event.target instanceof HTMLInputElement && event.key.startsWith("Arrow") && !pointed) return;
    event.preventDefault();
    connection.send("turn", `${TURNS[event.key]}`);
  });
}
