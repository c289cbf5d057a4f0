"""What a model's certificate says, and of which classifier."""

from dataclasses import dataclass
from typing import Literal

from pacbayes.maths import printing
from pacbayes.maths.certificate import Certificate, rows
from pacbayes.maths.vote import VoteCertificate, vote_rows

Method = Literal["holdout", "linear", "kernel", "gaussian_process", "out_of_bag"]

INDEPENDENT = "The rows must be independent draws from the distribution that the classifier will meet."
_POSTERIORS = {
    "linear": "a Gaussian posterior over linear classifiers",
    "kernel": "a Gaussian posterior in the kernel's space",
    "gaussian_process": "the Laplace posterior of a Gaussian process",
}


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
    """

    method: Method
    model_risk: float
    gibbs: Certificate | None
    vote: VoteCertificate | None
    notes: tuple[str, ...]
    n: int
    delta: float

    def __str__(self) -> str:
        opening = f"With {printing.confidence_percent(self.delta)} confidence,"
        risk = printing.risk_percent(self.model_risk)
        if self.method == "holdout" or self.gibbs is None:
            return (
                f"{opening} the model's true risk is at most {risk} "
                f"(the binomial tail bound on {self.n:,} held-out examples)."
            )
        gibbs = printing.risk_percent(self.gibbs.upper_risk)
        if self.vote is not None:
            return (
                f"{opening} the majority vote of the {len(self.vote.posterior):,} members has a true risk of "
                f"at most {risk} (the least of three PAC-Bayes bounds at δ/3 each, with each member scored "
                f"on {self.n:,} or more out-of-bag examples); separately, at the same confidence, the Gibbs "
                f"classifier, which draws one member for each prediction, has at most {gibbs}."
            )
        return (
            f"{opening} the Gibbs classifier has a true risk of at most {gibbs}, and the model itself, "
            f"which is its majority vote, at most {risk} (the PAC-Bayes-kl bound for "
            f"{_POSTERIORS[self.method]}, on {self.n:,} training examples)."
        )

    def _repr_html_(self) -> str:
        table = [("Bound on the deterministic classifier", printing.bound(self.model_risk))]
        table += (rows(self.gibbs) if self.gibbs else []) + (vote_rows(self.vote) if self.vote else [])
        return printing.html_table(table, str(self), *self.notes)


def from_gibbs(method: Method, gibbs: Certificate, *notes: str) -> ModelCertificate:
    """Wherever the posterior's vote errs, at least half of the posterior does."""
    risk = min(1.0, 2 * gibbs.upper_risk)
    return ModelCertificate(method, risk, gibbs, None, (INDEPENDENT, *notes), gibbs.n, gibbs.delta)
