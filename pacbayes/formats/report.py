"""A table, certified: what the command prints and the page shows. It is small, and can be pickled."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pacbayes.formats.columns import Columns, listed
from pacbayes.formats.record import Record, record
from pacbayes.maths import printing
from pacbayes.maths.checks import Floats
from pacbayes.maths.errors import Message
from pacbayes.maths.holdout import HoldOut, hold_out
from pacbayes.maths.optimal import optimal_posterior
from pacbayes.maths.optimal_vote import lowest_tandem
from pacbayes.maths.vote import vote_mistakes
from pacbayes.maths.voters import Voters, pair_statistics

if TYPE_CHECKING:
    from pacbayes.formats.table import Table

UNIFORM, OPTIMISED, OPTIMISED_VOTE = "Uniform", "Optimised", "Optimised vote"

OPTIMISED_NOTE = (
    "This posterior is the best for the Gibbs certificate, not for the vote. It makes a different vote, "
    "and often a worse one, so the uniform vote stands beside it."
)
OPTIMISED_VOTE_NOTE = "This posterior lowers the tandem bound. The uniform vote stands beside it."
POSTERIOR_NOTES = {OPTIMISED: OPTIMISED_NOTE, OPTIMISED_VOTE: OPTIMISED_VOTE_NOTE}
NO_VOTE_NOTE = "The bounds on the vote need losses that are 0 or 1, and these are not."


class Best(NamedTuple):
    name: str
    error: float
    bound: float


@dataclass(frozen=True)
class Report:
    read: str  # the numbers of rows, classifiers and classes, as a sentence
    columns: Columns
    cautions: tuple[Message, ...]
    records: dict[str, Record]  # by posterior: any that were optimised, then UNIFORM
    best: Best | None  # the best single classifier, with its hold-out bound at δ/m

    @property
    def record(self) -> Record:
        """The one that is shown in full, and saved."""
        return next(iter(self.records.values()))

    @property
    def uniform_vote(self) -> HoldOut | None:
        """None, like `best` and each record's `vote`, unless the losses are 0 or 1."""
        return self.record.uniform_vote

    @property
    def headline(self) -> str | None:
        if self.uniform_vote is None:
            return None
        confidence = printing.confidence_percent(self.record.certificate.delta)
        risk = printing.risk_percent(self.uniform_vote.holdout_bound)
        return f"With {confidence} confidence, the uniform vote's true risk is at most {risk}."

    @property
    def column_lines(self) -> list[str]:
        """The label, the classifiers and what was left out."""
        label = [f"Label: {self.columns.label}"] * (self.columns.label is not None)
        reasons: dict[str, list[str]] = {}
        for name, why in self.columns.left_out.items():
            reasons.setdefault(why, []).append(name)
        left_out = [f"Left out: {listed(names, 20)} ({why})" for why, names in reasons.items()]
        return [*label, f"Classifiers: {listed(self.columns.classifiers, 8)}", *left_out]


def report(table: "Table", delta: float, optimise: bool = False, optimise_vote: bool = False) -> Report:
    """Certify with the uniform posterior, and with the best for the Gibbs or the tandem bound if asked."""
    n, m = table.losses.shape
    errors = table.losses.T.mean(axis=1)  # along the contiguous axis NumPy sums pairwise, to within 40ε
    uniform, votes = np.full(m, 1 / m), table.losses.dtype == bool
    posteriors = {}
    if optimise_vote and votes:
        posteriors[OPTIMISED_VOTE] = lowest_tandem(Voters(table.losses), delta, uniform)
    if optimise:
        posteriors[OPTIMISED] = optimal_posterior(errors, n, delta)
    posteriors[UNIFORM] = uniform
    inputs = {name: _inputs(table, errors, weights, delta) for name, weights in posteriors.items()}

    best, shared = None, {}
    if votes:
        mistakes = inputs[UNIFORM].get("vote_mistakes")
        if mistakes is None:  # whatever the classes were, the vote can err only where half its members do
            mistakes = int(np.count_nonzero(2 * np.count_nonzero(table.losses, axis=1) >= m))
        shared["uniform_vote_mistakes"] = mistakes
        if share := math.nextafter(delta / m, 0):  # the winner is picked on these rows, so all m share δ
            winner = int(errors.argmin())
            best = Best(table.columns.classifiers[winner], *hold_out(round(errors[winner] * n), n, share))
    records = {name: record(each | shared) for name, each in inputs.items()}
    return Report(_what_was_read(table), table.columns, table.cautions, records, best)


def _inputs(table: "Table", errors: Floats, posterior: Floats, delta: float) -> dict[str, Any]:
    inputs = {
        "sha256": table.sha256,
        "label": table.columns.label,
        "left_out": list(table.columns.left_out),
        "n": len(table.losses),
        "delta": delta,
        "classifiers": list(table.columns.classifiers),
        "errors": errors.tolist(),
        "posterior": posterior.tolist(),
    }
    if table.losses.dtype == bool:
        inputs["tandem_loss"], inputs["disagreement"] = pair_statistics(table.losses, posterior)
    if table.predictions is not None and table.labels is not None:
        inputs["vote_mistakes"] = vote_mistakes(table.predictions, table.labels, posterior)
    return inputs


def _what_was_read(table: "Table") -> str:
    def counted(count: int, one: str, many: str) -> str:
        return f"{count:,} {one if count == 1 else many}"

    n, m = table.losses.shape
    if table.labels is not None:  # a missing label is 0
        kind = counted(int(np.count_nonzero(np.bincount(table.labels)[1:])), "class", "classes")
    else:
        kind = "0-1 losses" if table.losses.dtype == bool else "losses in [0, 1]"
    return f"Read {counted(n, 'row', 'rows')}, {counted(m, 'classifier', 'classifiers')}, {kind}."
