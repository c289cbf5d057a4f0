// Round numbers, and ranges that hold still between nearby states, so that a change reads as movement.
/** @import { Certificate, Range } from "./types.js" */

/** 1, 2, 5, 10, 20 … from the decade of `low` up to `high`. @param {number} low @param {number} high */
export function roundNumbers(low, high, digits = [1, 2, 5]) {
  const numbers = [];
  for (let decade = Math.floor(Math.log10(low)); decade <= Math.log10(high); decade++)
    numbers.push(...digits.map((digit) => Number(`${digit}e${decade}`)));
  return numbers.filter((number) => number <= high);
}

/** The next round number from `size` up, but at most 1. @param {number} size */
function roundWidth(size) {
  return roundNumbers(size, 1, [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8]).find((width) => width >= size) ?? 1;
}

/** The risks on the axis. It leaves room for a label after the crossing. @param {Certificate} certificate @param {Range} last @returns {Range} */
export function riskRange({ gibbs_loss: loss, upper_risk: risk }, [start, end]) {
  const span = risk - loss;
  const isInside = loss >= start && (end === 1 || risk <= start + 0.76 * (end - start));
  if (isInside && span >= (end - start) / 8) return [start, end];
  if (span === 0) return [0, 1];
  if (risk <= 4 * span) return [0, roundWidth(1.4 * risk)];
  const width = roundWidth(3.5 * span);
  const first = ((Math.floor((10 * loss) / width) - 3) * width) / 10;
  return first + width < 1 ? [Math.max(0, first), Math.max(0, first) + width] : [1 - width, 1];
}

/** The top of an axis on which `value` is about halfway up. @param {number} value @param {number} last */
export function axisTop(value, last) {
  return value > 0.25 * last && value < 0.85 * last ? last : 2 * value;
}
