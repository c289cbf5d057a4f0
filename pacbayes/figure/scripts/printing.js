// Numbers as text: a bound is rounded up, and a confidence down. THIS STANDS TWICE: all but `percent` is a
// port of maths/printing.py. Change both; tests/browser/test_figure_numbers.py holds them together.
/** @import { Certificate } from "./types.js" */

/** @type {Record<string, Intl.NumberFormat>} */
const formats = {}; // making one is slow

/**
 * Intl rounds text as the decimal that it spells, so a number goes in with all its digits.
 * @param {number | string} number @param {"ceil" | "halfEven"} roundingMode @param {Intl.NumberFormatOptions} options
 */
function rounded(number, roundingMode, options) {
  const all = { useGrouping: false, roundingMode, ...options };
  const key = JSON.stringify(all);
  formats[key] ??= new Intl.NumberFormat("en", all);
  const digits = typeof number === "string" ? number : number.toPrecision(100);
  return formats[key].format(/** @type {any} */ (digits)).toLowerCase();
}

/** One of the four values: six decimals, or six digits if it is tiny or huge. @param {Certificate} certificate @param {string} name */
export function printed(certificate, name) {
  const x = name === "kl_divergence" && certificate[name] < 2 ** -53 ? 0 : certificate[name];
  const rounding = name === "upper_risk" ? "ceil" : "halfEven";
  if (x === Infinity) return "∞";
  if (x === 0 || (x >= 1e-4 && x < 1e9)) return rounded(x, rounding, { minimumFractionDigits: 6 });
  const [digits, exponent] = rounded(x, rounding, { notation: "scientific", minimumFractionDigits: 5 }).split(/e-?/);
  return `${digits}e${x < 1 ? "-" : "+"}${exponent.padStart(2, "0")}`;
}

/** A bound as a percentage, rounded up to three decimals, or to three digits if it is tiny. @param {number} risk */
export function riskPercent(risk) {
  const maximumFractionDigits = Math.max(3, -risk.toExponential(100).split("e")[1]);
  const text = rounded(risk, "ceil", { style: "percent", maximumFractionDigits });
  return maximumFractionDigits < 9 ? text : `${Number.parseFloat(text).toExponential()}%`;
}

/** 1 − δ as a percentage, rounded down. δ counts as the decimal that was typed. @param {number} delta */
export function confidencePercent(delta) {
  const failure = Number(rounded(String(delta), "ceil", { maximumFractionDigits: 8 }));
  return `${Number((100 - 100 * failure).toFixed(6))}%`;
}

/** An error or a weight, with more digits where it would else read 100%. @param {number} share @returns {string} */
export function percent(share, digits = 3) {
  const text = `${Number((100 * share).toPrecision(digits))}%`;
  return text === "100%" && share < 1 - 1e-9 ? percent(share, digits + 1) : text;
}
