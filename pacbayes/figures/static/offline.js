// The offline page: the controls pick one of the states that Python worked out.

const packed = Uint8Array.from(atob(document.getElementById("data").textContent), (c) => c.charCodeAt(0));
const data = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
const page = new Page(document.getElementById("app"), true);
const query = new URLSearchParams(location.search);
const chosen = { ...data.start };

const folded = (text) => text.trim().normalize().toLowerCase();

function number(text) {
  const [numerator, denominator = 1] = text.replace(/%$/, "e-2").split("/");
  return Number(numerator) / Number(denominator);
}

// The name of the choice that a link's text spells, by name or by numbers.
function find(choices, text) {
  const numbers = `${text.split(",").map(number)}`;
  return (choices.find(([name]) => folded(name) === folded(text)) ?? choices.find(([, values]) => `${values}` === numbers))?.[0];
}

function readLink() {
  const problems = [];
  const other = { prior: [[`${data.prior}`, data.prior]], theme: [["auto"], ["light"], ["dark"]], embed: [["0"], ["1"], ["false"], ["true"]] };
  for (const [field, choices] of Object.entries({ ...data.choices, ...other })) {
    if (!query.has(field)) continue;
    const name = find(choices, query.get(field));
    if (name === undefined) {
      const names = choices.map(([known]) => known).join("; ");
      problems.push(`The link's ${field} was left out: it is “${query.get(field).slice(0, 40)}”, but this page has only ${names}.`);
      query.delete(field);
    } else {
      query.set(field, name);
      if (field in chosen) chosen[field] = name;
    }
  }
  return problems;
}

function show(problems = []) {
  let index = 0;
  for (const [field, choices] of Object.entries(data.choices)) {
    index = index * choices.length + choices.findIndex(([name]) => name === chosen[field]);
    query.set(field, chosen[field]);
  }
  const look = { theme: query.get("theme"), embed: ["1", "true"].includes(query.get("embed")) };
  page.show({ ...data.states[index], look }, data.figures);
  page.setLink(query);
  const notices = problems.map((textContent) => Object.assign(document.createElement("p"), { className: "notice", role: "alert", textContent }));
  page.root.querySelector('[data-part="problem"]').replaceChildren(...notices);
}

const problems = readLink();
morph(page.root.firstChild, data.page);
for (const radio of page.root.querySelectorAll("[type=radio]")) radio.checked = chosen[radio.name] === radio.value;
show(problems);

page.root.addEventListener("change", ({ target }) => {
  chosen[target.name] = target.value;
  show();
});
page.root.querySelector('[data-tool="theme"]').addEventListener("click", () => {
  query.set("theme", page.otherTheme);
  show();
});
