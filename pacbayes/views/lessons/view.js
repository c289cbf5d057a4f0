// An embed whose link names a lesson shows that lesson alone, without the menu.
/** @param {import("pacbayes/app").App} app */
export default function lessons({ root, link }) {
  const query = new URLSearchParams(link.query);
  const isEmbed = query.has("embed") && query.get("embed") !== "0";
  root.toggleAttribute("data-one-lesson", isEmbed && query.has("lesson"));
}
