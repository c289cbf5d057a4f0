// Numbers as text: a bound is rounded up, and a confidence down. THIS STANDS TWICE: `printed` and the two after it
// are a port of maths/printing.py. Change both; tests/browser/test_figure_numbers.py holds them together.
/** @import { Certificate } from "./types.js" */

/**
 * Rounds up, or else to the nearest with ties to even. In integers, because a product of floats is rounded too.
 * @param {string} scientific a number's digits, from `toExponential` @param {number} decimals @param {boolean} isUp
 */
function rounded(scientific, decimals, isUp) {
  const [mantissa, exponent] = scientific.split("e");
  const digits = BigInt(mantissa.replace(".", "").padEnd(101, "0"));
  const unit = 10n ** BigInt(100 - Number(exponent) - decimals);
  const [kept, rest] = [digits / unit, digits % unit];
  const goesUp = isUp ? rest > 0n : 2n * rest + (kept % 2n) > unit;
  return Number(kept) + Number(goesUp);
}

/** One of the four values: six decimals, or six digits if it is tiny or huge. @param {Certificate} certificate @param {string} name */
export function printed(certificate, name) {
  const x = name === "kl_divergence" && certificate[name] < 2 ** -53 ? 0 : certificate[name];
  if (x === Infinity) return "∞";
  const exact = x.toExponential(100);
  const isPlain = x === 0 || (x >= 1e-4 && x < 1e9);
  const decimals = isPlain ? 6 : 5 - Number(exact.split("e")[1]);
  const value = Number(`${rounded(exact, decimals, name === "upper_risk")}e${-decimals}`);
  return isPlain ? value.toFixed(6) : value.toExponential(5).replace(/(?=\b\d$)/, "0");
}

/** A bound as a percentage, rounded up to three decimals, or to three digits if it is tiny. @param {number} risk */
export function riskPercent(risk) {
  const exact = risk.toExponential(100);
  const decimals = Math.max(3, -exact.split("e")[1]);
  const value = rounded(exact, decimals + 2, true) / 10 ** decimals;
  return `${decimals < 9 ? value : value.toExponential()}%`;
}

/** 1 − δ as a percentage, rounded down. δ counts as the decimal that was typed. @param {number} delta */
export function confidencePercent(delta) {
  return `${(1e8 - rounded(delta.toExponential(), 8, true)) / 1e6}%`;
}

/** An input, to six digits at most. @param {number} number */
export function short(number) {
  return number === Infinity ? "∞" : String(Number(number.toPrecision(6)));
}

/** An error or a weight, with more digits where it would else read 100%. @param {number} share @returns {string} */
export function percent(share, digits = 3) {
  const text = `${Number((100 * share).toPrecision(digits))}%`;
  return text === "100%" && share < 1 - 1e-9 ? percent(share, digits + 1) : text;
}
