// An embed whose link names a lesson shows that lesson alone, without the menu.
export default function lessons({ root, link }) {
  const query = new URLSearchParams(link.query);
  root.toggleAttribute("data-one-lesson", query.has("embed") && query.get("embed") !== "0" && query.has("lesson"));
}
