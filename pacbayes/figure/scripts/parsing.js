// Numbers as people type them, by the rules of formats/numbers.py and the limits of maths/checks.py.

export const MAX_N = 1e12;

/** Reads 0.25, 0,25, 2.5e-1, 1/4, 25% and ∞. Anything else gives NaN. @param {string} text @returns {number} */
export function parseNumber(text) {
  const plain = text.normalize("NFKC").trim().replaceAll("−", "-").replace(",", ".");
  if (/^(∞|inf|infinity)$/i.test(plain)) return Infinity;
  const parts = plain.split("/");
  if (parts.length === 2) return parseNumber(parts[0]) / (parseNumber(parts[1]) || Number.NaN);
  const [, digits, exponent = 0, isPercent] = plain.match(/^([+-]?[\d.]+)(?:e([+-]?\d+))?\s*(%)?$/i) ?? [];
  // The point moves in the text, because in floats 0.07/100 is not 0.0007. Adding 0 turns −0 into 0.
  return Number(`${digits}e${Number(exponent) - (isPercent ? 2 : 0)}`) + 0;
}

/** One number of a field. A bad one throws an Error that names both. @param {string} field @param {string} text */
export function parseField(field, text) {
  const isCount = field === "n";
  const isGrouped = isCount && /^[1-9]\d{0,2}([,\s]\d{3})+$/.test(text);
  const value = parseNumber(isGrouped ? text.replace(/\D/g, "") : text);
  const refuse = (/** @type {string} */ cause) => fail(field, `has "${text}", which ${cause}`);

  if (Number.isNaN(value)) refuse("is not a number, such as 0.25, 1/4 or 25%");
  if (!isGrouped && text.match(/^[1-9]\d{0,2}([.,])\d{3}$/)?.[1] === (isCount ? "." : ","))
    refuse("is ambiguous. Write no separator for thousands, and a point for decimals");
  if (value < 0) refuse("is negative");
  if (isCount) {
    if (!Number.isInteger(value) || value < 1 || value > MAX_N) refuse("is not a whole number from 1 to 1e12");
  } else if (field === "delta") {
    if (value === 0 || value >= 1) refuse("is not strictly between 0 and 1");
  } else if (["errors", "gibbs_loss"].includes(field) && value > 1) refuse("is outside [0, 1]");
  return value;
}

/** The entries between commas, perhaps in brackets and with a comma after the last. @param {string} text */
export function parseList(text) {
  const listed = text.replace(/^\[(.*)\]$/s, "$1").replace(/,\s*$/, "");
  return listed.split(",").map((entry) => entry.trim());
}

/** @param {string} attribute @param {string} cause @returns {never} */
export function fail(attribute, cause) {
  throw new Error(`${attribute.replace(/^(gibbs|kl)_/, "$1-")} ${cause}.`);
}
