// Reads a link as state/link.py does, but takes only the values that the file holds.

const SWITCH = { true: "1", false: "0" };

const folded = (text) => text.trim().normalize().toLowerCase();

function number(text) {
  const [numerator, denominator = "1"] = text.trim().replace(/\s*%$/, "e-2").split("/");
  return numerator ? Number(numerator) / Number(denominator) : Number.NaN;
}

// The offered text that `typed` spells: by name in any case, or by its numbers.
function find(offered, typed, vectors) {
  const text = folded(typed);
  const named = offered.find((each) => folded(each) === text) ?? offered.find((each) => each === SWITCH[text]);
  if (named !== undefined) return named;
  const numbers = (written) => {
    const hasThousands = /^[1-9]\d{0,2}(,\d{3})+$/.test(written);
    if (!vectors) return [number(written.replaceAll(",", hasThousands ? "" : "."))];
    const [, preset] = Object.entries(vectors).find(([name]) => folded(name) === folded(written)) ?? [];
    const list = written.replace(/^\[|,?\]?$/g, "");
    return preset ?? list.split(",").map(number);
  };
  const wanted = numbers(text);
  return wanted.some(Number.isNaN) ? undefined : offered.find((each) => `${numbers(each)}` === `${wanted}`);
}

export function renamed(query, aliases) {
  const texts = new Map();
  const given = new URLSearchParams(query);
  for (const [old, text] of given) {
    const own = `view=${folded(given.get("view") ?? "")}&${old}`;
    const keys = [given.has(aliases[own]) ? "" : own, `${old}=${folded(text)}`, old];
    const alias = keys.find((key) => Object.hasOwn(aliases, key));
    const [meant, ...implied] = alias ? aliases[alias].split("&").map((pair) => pair.split("=")) : [[old]];
    for (const [name, value] of implied) texts.set(name, texts.get(name) ?? value);
    texts.set(meant[0], meant[1] ?? text);
  }
  return texts;
}

// A link's good fields, with its view; and an alert on each bad one. Unknown names are ignored.
export function readLink(query, index) {
  const texts = renamed(query, index.aliases);
  const given = {};
  const alerts = [];

  function take(name, offered) {
    const typed = texts.get(name);
    if (typed === undefined) return;
    const found = find([...offered, index.defaults[name]], typed, index.vectors[name]);
    if (found !== undefined) given[name] = found;
    else {
      const choices = offered.length ? offered : [index.defaults[name] || "its usual value"];
      const listed = choices.length > 12 ? `${choices[0]} to ${choices.at(-1)}` : choices.join(", ");
      alerts.push(`The link's ${name}, “${typed.slice(0, 40)}”, was ignored. Without a server, choose from ${listed}`);
    }
  }

  for (const [name, offered] of Object.entries(index.pageChoices)) take(name, offered);
  const implied = [...texts.keys()].find((name) => Object.hasOwn(index.viewOfParameter, name));
  const view = given.view ?? (implied ? index.viewOfParameter[implied] : index.defaults.view);
  for (const name of Object.keys(index.defaults)) {
    if (name in index.pageChoices || (index.owners[name] ?? view) !== view) continue;
    const among = (grids) => [...new Set(grids.flatMap(({ axes }) => axes[name] ?? []))];
    const here = among(index.grids[view]);
    take(name, here.length ? here : among(Object.values(index.grids).flat()));
  }
  return { given: { ...given, view }, alerts };
}
