"""A table, certified: what the command prints and the page shows."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pacbayes.formats.record import Record, record
from pacbayes.maths.checks import Floats
from pacbayes.maths.holdout import holdout_bound
from pacbayes.maths.optimal import optimal_posterior
from pacbayes.maths.vote import pair_statistics, vote_mistakes

if TYPE_CHECKING:
    from pacbayes.formats.table import Table

OPTIMISED_NOTE = (
    "This posterior is the best for the Gibbs certificate, not for the vote. It makes a different vote, "
    "and often a worse one, so the uniform vote stands beside it."
)
NO_VOTE_NOTE = "The bounds on the vote need losses that are 0 or 1, and these are not."


@dataclass(frozen=True)
class Report:
    read: str
    cautions: tuple[str, ...]
    records: dict[str, Record]  # by posterior: "Uniform", after "Optimised" if that was asked for
    best: tuple[str, float, float] | None  # the best single classifier: name, error and hold-out bound

    @property
    def record(self) -> Record:
        return next(iter(self.records.values()))


def report(table: "Table", delta: float, optimise: bool) -> Report:
    n, m = table.losses.shape
    errors = table.losses.T.mean(axis=1)  # along the contiguous axis NumPy sums pairwise, to within 40ε
    posteriors = {"Optimised": optimal_posterior(errors, n, delta)} if optimise else {}
    posteriors["Uniform"] = np.full(m, 1 / m)
    records = {name: record(_inputs(table, errors, weights, delta)) for name, weights in posteriors.items()}

    best = None
    share = math.nextafter(delta / m, 0)  # the winner is picked on these rows, so all m share δ
    if table.losses.dtype == bool and share:
        winner = int(errors.argmin())
        best = table.classifiers[winner], errors[winner], holdout_bound(round(errors[winner] * n), n, share)
    return Report(_what_was_read(table), table.cautions, records, best)


def _inputs(table: "Table", errors: Floats, posterior: Floats, delta: float) -> dict[str, Any]:
    inputs = {
        "sha256": table.sha256,
        "label": table.label,
        "left_out": list(table.skipped),
        "n": len(table.losses),
        "delta": delta,
        "classifiers": list(table.classifiers),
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
    if table.labels is not None:
        kind = counted(np.unique(table.labels).size, "class", "classes")
    else:
        kind = "0-1 losses" if table.losses.dtype == bool else "losses in [0, 1]"
    skipped = f" Left out: {', '.join(table.skipped)}." if table.skipped else ""
    return f"Read {counted(n, 'row', 'rows')}, {counted(m, 'classifier', 'classifiers')}, {kind}.{skipped}"
