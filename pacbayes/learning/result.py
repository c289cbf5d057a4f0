"""`ModelCertificate`: the bounds for a fitted model, and the sentence that states them."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

from pacbayes.learning import record
from pacbayes.learning.record import Method
from pacbayes.maths import printing
from pacbayes.maths.certificate import Certificate, rows
from pacbayes.maths.holdout import class_bounds, holdout_bound, why_worthless
from pacbayes.maths.vote import VoteCertificate, first_order_bound, vote_rows

INDEPENDENT = "The rows must be independent draws from the distribution that the classifier will meet."
_POSTERIORS = {
    "linear": "a Gaussian posterior over linear classifiers",
    "kernel": "a Gaussian posterior in the kernel's space",
    "gaussian_process": "the Laplace posterior of a Gaussian process",
}
_CLASSES_IN_SENTENCE = 4
_SAVED = "method", "n", "delta", "candidates", "mistakes", "class_sizes", "class_mistakes"
_OLD_VOTE_NOTE = (
    "An earlier release made this certificate, and kept no statistics of pairs of members. So only the "
    "first-order bound on the vote is recorded. Call certify_model again to record the other two."
)


@dataclass(frozen=True)
class ModelCertificate:
    """Bounds on a model's true risk. Each holds on its own at 1 − δ; `str()` is a sentence for a paper.

    Attributes
    ----------
    method : str
        ``holdout``, ``linear``, ``kernel``, ``gaussian_process`` or ``out_of_bag``.
    model_risk : float
        Bounds the deterministic classifier: the model's `predict` or, out of bag, its members' vote.
    gibbs : Certificate or None
        Bounds the Gibbs classifier, which draws from the posterior for each prediction.
    vote : VoteCertificate or None
        Bounds an ensemble's majority vote.
    notes : tuple of str
        What the bounds assume, which no program can check.
    n : int
        The rows that count; out of bag, the fewest that score a member.
    delta : float
        The chance that a bound fails.
    candidates : int
        How many models were tried on these rows. Each bound uses δ/`candidates`, which is `gibbs.delta`.
    mistakes : int or None
        The number of held-out rows that the model gets wrong; None on training rows.
    """

    method: Method
    model_risk: float
    gibbs: Certificate | None
    vote: VoteCertificate | None
    notes: tuple[str, ...]
    n: int
    delta: float
    # An older pickle lacks the fields below, and so gets these defaults.
    candidates: int = 1
    mistakes: int | None = None
    classes: tuple[Any, ...] = ()
    class_sizes: tuple[int, ...] = ()
    class_mistakes: tuple[int, ...] = ()
    predicts_one_class: bool = False

    @property
    def class_risks(self) -> dict[Any, float] | None:
        """On held-out rows, a bound on the error within each true class. All hold together at 1 − δ."""
        if not self.class_mistakes:
            return None
        risks = class_bounds(self.class_mistakes, self.class_sizes, self.delta / self.candidates)
        return dict(zip(self.classes, risks, strict=True))

    def to_json(self) -> str:
        """The bounds, and the counts and statistics that they follow from, for `pacbayes verify`."""
        inputs = {key: getattr(self, key) for key in _SAVED}
        inputs["classes"] = [str(name) for name in self.classes]
        notes = self.notes
        if gibbs := self.gibbs:
            inputs["gibbs_loss"] = gibbs.gibbs_loss
            inputs["kl_divergence"] = "inf" if gibbs.kl_divergence == math.inf else gibbs.kl_divergence
        if vote := self.vote:
            inputs |= {"posterior": vote.posterior.tolist(), **vote.pairs._asdict()}
            if not vote.pairs.pair_n and min(vote.tandem, vote.c_bound) < 1:
                notes = (*notes, _OLD_VOTE_NOTE)
        bounds = record.bounds(inputs)
        sentence = str(replace(self, model_risk=bounds["model_risk"]))  # an older pickle's can differ
        return record.to_json({"sentence": sentence, **bounds, "inputs": inputs, "notes": notes})

    def __str__(self) -> str:
        confidence = f"{printing.confidence_percent(self.delta)} confidence"
        sentences = [f"With {confidence}, {_claim(self)}."]
        if reason := why_worthless(self.model_risk, self.class_sizes, self.predicts_one_class):
            sentences.append(reason)
        if risks := self.class_risks:
            sentences.append(f"Separately, with {confidence}, {_class_claim(risks)}.")
        if self.method == "out_of_bag" and self.gibbs:
            sentences.append(
                f"Separately, with {confidence}, the Gibbs classifier, which draws one member for each "
                f"prediction, has a true risk of at most {printing.risk_percent(self.gibbs.upper_risk)}."
            )
        if self.candidates > 1:
            sentences.append(
                f"The model was chosen from {self.candidates:,} candidates on these examples, so each bound "
                f"uses δ = {self.delta}/{self.candidates}."
            )
        return " ".join(sentences)

    def _repr_html_(self) -> str:
        table = [("Bound on the deterministic classifier", printing.bound(self.model_risk))]
        for name, risk in (self.class_risks or {}).items():
            table.append((f"Bound within class {name}", printing.bound(risk)))
        if self.gibbs:
            table += rows(self.gibbs)
        if self.vote:
            table += vote_rows(self.vote)
        return printing.html_table(table, str(self), *self.notes)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older pickle has no count of mistakes, but only one count gives its hold-out bound."""
        vars(self).update(state)
        if self.method == "holdout" and "mistakes" not in state:
            bound = partial(holdout_bound, n=self.n, delta=self.delta)
            vars(self)["mistakes"] = bisect_left(range(self.n), self.model_risk * (1 - 1e-12), key=bound)


def _claim(c: ModelCertificate) -> str:
    risk = printing.risk_percent(c.model_risk)
    if c.method == "holdout" or c.gibbs is None:
        return (
            f"the model's true risk is at most {risk} (the binomial tail bound on {c.n:,} examples that the "
            "model must not have seen)"
        )
    if c.vote is not None:
        return (
            f"the majority vote of the {len(c.vote.posterior):,} members has a true risk of at most {risk} "
            f"(the least of three PAC-Bayes bounds at δ/3 each, with each member scored on {c.n:,} or more "
            "out-of-bag examples that it must not have seen)"
        )
    gibbs = printing.risk_percent(c.gibbs.upper_risk)
    return (
        f"the Gibbs classifier has a true risk of at most {gibbs}, and the model itself, which is its "
        f"majority vote, at most {risk} (the PAC-Bayes-kl bound for {_POSTERIORS[c.method]}, on {c.n:,} "
        "training examples that must not have been used to choose the features, their scale or the kernel)"
    )


def _class_claim(risks: dict[Any, float]) -> str:
    if len(risks) > _CLASSES_IN_SENTENCE:
        largest = printing.risk_percent(max(risks.values()))
        return f"its error is at most {largest} within each of the {len(risks):,} true classes"
    parts = []
    for name, risk in risks.items():
        percent = printing.risk_percent(risk)
        recall = 100 - Decimal(percent.removesuffix("%"))
        parts.append(f"{percent} within true class '{name}' (recall at least {recall:f}%)")
    return f"its error is at most {' and '.join(parts)}"


def from_gibbs(method: Method, gibbs: Certificate, *notes: str) -> ModelCertificate:
    """For a model that is its posterior's vote."""
    risk = first_order_bound(gibbs)
    return ModelCertificate(method, risk, gibbs, None, (INDEPENDENT, *notes), gibbs.n, gibbs.delta)


def stated_notes(independent: bool) -> tuple[str, ...]:
    note = "With independent=True, the user stated that any rows that repeat are independent draws."
    return (note,) if independent else ()
