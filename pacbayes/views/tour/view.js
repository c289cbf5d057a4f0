// The arrow keys, and a presenter's clicker, turn the slides.

import { takePartInRoom } from "./room.js";

/** @type {Record<string, string>} */
const TURNS = { ArrowRight: "1", PageDown: "1", ArrowLeft: "-1", PageUp: "-1" };

/** @param {import("pacbayes/app").App} context */
export default function tour(context) {
  const { root, connection, ownsPage } = context;
  if (!ownsPage) return;
  takePartInRoom(context);

  // The arrows belong to a radio button only for someone who came to it by keyboard.
  let cameByPointer = false;
  addEventListener("pointerdown", () => {
    cameByPointer = true;
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Tab") cameByPointer = false;
    if (!TURNS[key] || event.altKey || event.metaKey || !root.querySelector("#turn")) return;
    const usesArrows = target instanceof HTMLInputElement && !(target.type === "radio" && cameByPointer);
    if (usesArrows && key.startsWith("Arrow")) return;
    event.preventDefault();
    if (!event.repeat) connection.send("turn", TURNS[key]); // a key that is held too long skips no question
  });
}
