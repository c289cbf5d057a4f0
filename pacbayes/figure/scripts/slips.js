// Marks an answer, and recognises the well-known slips by making each of them on the figure's own numbers.
/** @import { Figure } from "./types.js" */
import { parseNumber } from "./parsing.js";
import { lastInside } from "./plot.js";
import { bernoulliKl, confidenceTerm, klDivergence, upperRisk } from "./steps.js";

/** The key of the words for this answer. @param {Figure} figure @param {string} name @param {string} text */
export function judge(figure, name, text) {
  const answer = parseNumber(text);
  if (Number.isNaN(answer)) return "unreadable";
  if (agrees(answer, figure.certificate[name])) return "right";
  const fitting = Object.entries(slips(figure)).filter(([, results]) =>
    results.some((result) => name in result && agrees(answer, result[name])),
  );
  if (fitting.length === 1) return fitting[0][0];
  return agrees(answer / 100, figure.certificate[name]) ? "unreadable" : "wrong"; // which shows how to write a percentage
}

/** To three significant digits, rounded either way. @param {number} answer @param {number} exact */
function agrees(answer, exact) {
  if (answer.toPrecision(3) === exact.toPrecision(3)) return true;
  if (exact < 2 ** -53) return answer === 0; // as it is printed
  const unit = 10 ** (Math.floor(Math.log10(exact)) - 2);
  // Twelve digits drop the rounding noise, or 0.04 could be rounded up to 0.0401.
  const [given, wanted] = [answer, exact].map((number) => Number((number / unit).toPrecision(12)));
  return Math.floor(wanted) <= given && given <= Math.ceil(wanted);
}

/** For each slip, the values that it leads to, at each place where it can be made. @param {Figure} figure */
function slips({ inputs, certificate }) {
  const { n, delta, posterior, prior } = inputs;
  const { gibbs_loss: loss, kl_divergence: divergence, budget } = certificate;
  const term = confidenceTerm(n, delta);

  /** @param {number} kl_divergence @param {number} term @returns {Record<string, number>} */
  function from(kl_divergence, term, divisor = n) {
    const budget = (kl_divergence + term) / divisor;
    return { kl_divergence, budget, upper_risk: upperRisk(loss, budget) };
  }

  /** In both logarithms of the budget, in either one, or in kl. @param {number} lnBase */
  function inBase(lnBase) {
    const inKl = { upper_risk: upperRisk(loss, budget * lnBase) };
    return [
      from(divergence / lnBase, term / lnBase),
      from(divergence / lnBase, term),
      from(divergence, term / lnBase),
      inKl,
    ];
  }

  return {
    slip_base_2: inBase(Math.LN2),
    slip_base_10: inBase(Math.LN10),
    slip_reversed: [
      from(posterior ? klDivergence(prior, posterior) : divergence, term),
      { upper_risk: lastInside((p) => bernoulliKl(p, loss) <= budget, loss, 1) },
    ],
    slip_no_root: [from(divergence, -Math.log(delta))],
    slip_no_division: [from(divergence, term, 1)],
    slip_pinsker: [{ upper_risk: loss + Math.sqrt(budget / 2) }],
    slip_lower_root: [{ upper_risk: lastInside((p) => bernoulliKl(loss, p) <= budget, loss, 0) }],
  };
}
