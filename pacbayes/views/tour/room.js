// Tells the server who this page is in its room. Neither name is ever in a link.

/**
 * A random name that is kept for good, or "" in a browser that blocks site data.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 */
function storedName(storage, name) {
  try {
    window[storage][name] ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
    return `${window[storage][name]}`;
  } catch {
    return "";
  }
}

/** @param {string} query */
const roomIn = (query) => new URLSearchParams(query).get("room");

/** @param {import("pacbayes/app").App} context */
export function takePartInRoom({ root, page, connection }) {
  // One for each browser, so that its tabs count once.
  const member = () => storedName("localStorage", "pacbayes-member");
  // One for each tab, which keeps it through a reload. The room that this key opens is the tab's own.
  const key = () => storedName("sessionStorage", "pacbayes-room-key");

  let room = roomIn(location.search);
  if (room) connection.send("enter_room", `${member()} ${key()}`, { noHistory: true });

  root.addEventListener("click", (/** @type {Event} */ { target }) => {
    if (target instanceof Element && target.id === "ask-room") connection.send("open_room", key());
  });
  // A proxy chooses the replica by the room in the link, so a new room takes a new connection.
  page.addEventListener("shown", () => {
    const last = room;
    room = roomIn(page.fragments.link);
    if (room && room !== last) connection.settled().then(() => location.reload());
  });
}
