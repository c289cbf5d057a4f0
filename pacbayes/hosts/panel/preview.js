// Answers the preset controls while BokehJS and the websocket are still loading, by fetching the page's
// HTML for the new link. The choices stay in the connection's queue, and are sent as usual once it is up.

/**
 * @param {import("pacbayes/app").App} app
 * @param {string} path Where to fetch the HTML.
 * @param {string[]} fields The controls that can be answered in this way.
 */
export function previewChoices({ root, page, connection, link }, path, fields) {
  async function preview() {
    const choices = connection.pending;
    if (connection.model || !choices.length || !choices.every(({ name }) => fields.includes(name))) return;
    const query = new URLSearchParams(link.query);
    for (const { name, value } of choices) query.set(name, value);
    const html = await fetch(`${path}?${query}`, { cache: "no-store" })
      .then((answer) => (answer.ok ? answer.text() : ""))
      .catch(() => ""); // the websocket answers later
    const body = new DOMParser().parseFromString(html, "text/html").querySelector(".body");
    const isLatest = connection.pending.at(-1) === choices.at(-1);
    if (!body || !isLatest || connection.model) return;
    connection.markPreviewed(choices);
    page.morph(body.innerHTML);
    const still = body.querySelector("svg[data-plot]");
    if (still) root.querySelector("svg[data-plot]")?.replaceWith(still);
  }

  root.addEventListener("change", preview);
  preview(); // of a choice made before the script ran
}
