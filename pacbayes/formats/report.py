"""The report on a table: what the command prints and the page shows. It is small, and can be pickled."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pacbayes.formats.columns import Columns, counted, listed
from pacbayes.formats.record import Record, record
from pacbayes.maths import printing
from pacbayes.maths.checks import Floats
from pacbayes.maths.errors import Message
from pacbayes.maths.holdout import why_worthless
from pacbayes.maths.optimal import optimal_posterior
from pacbayes.maths.optimal_vote import optimal_vote_posterior
from pacbayes.maths.vote import VOTE_BOUNDS, vote_mistakes
from pacbayes.maths.voters import pair_statistics

if TYPE_CHECKING:
    from pacbayes.formats.table import Table

MAX_CLASS_BOUNDS = 1000  # each takes a search of its own

_OPTIMISED_NOTES = {
    "gibbs": "The optimised weights are the best for the Gibbs bound. Their vote is often a worse one.",
    "vote": "The optimised weights lower the tandem bound.",
}
_NO_VOTE_NOTE = "The bounds on a vote need losses that are 0 or 1, and these are not."
_GIBBS_NOTE = "The Gibbs classifier draws one of the classifiers at random for each prediction."
_VOTE_NOTES = (
    "In the uniform vote, all the classifiers have the same weight. A tie counts as an error.",
    _GIBBS_NOTE,
    "Each bound holds on its own, so choose one before you look. To quote the smallest of k, use δ/k.",
    "With rare classes, certify one classifier alone: it then gets a bound within each class.",
)


class BoundRow(NamedTuple):
    covers: str  # the way of predicting whose true risk is bounded
    method: str
    error: float | None  # on these rows
    bound: float


class Report(NamedTuple):
    read: str  # the numbers of rows, classifiers and classes, as a sentence
    columns: Columns
    cautions: tuple[Message, ...]
    record: Record
    optimised_for: str  # "gibbs" or "vote"; empty for the uniform posterior
    class_sizes: tuple[int, ...]
    predicts_one_class: bool

    @property
    def bounds(self) -> list[BoundRow]:
        """The first is the answer. It is a hold-out bound, usually the tightest, if the losses are 0 or 1."""
        record, names = self.record, self.columns.classifiers
        gibbs = record.certificate.gibbs_loss, record.certificate.upper_risk
        if len(names) == 1:
            method = "hold-out" if record.uniform_vote else "PAC-Bayes"
            return [BoundRow(f"the classifier {names[0]!r}", method, *(record.uniform_vote or gibbs))]
        weights = "optimised" if self.optimised_for else "uniform"
        bounds = []
        if record.uniform_vote:
            bounds.append(BoundRow("the uniform vote", "hold-out", *record.uniform_vote))
        if record.best:
            name, error, bound = record.best
            method = f"hold-out, δ/{len(names)}"
            bounds.append(BoundRow(f"the best single classifier, {name}", method, error, bound))
        bounds.append(BoundRow(f"the {weights} Gibbs classifier", "PAC-Bayes", *gibbs))
        if vote := record.vote:
            for key, method in VOTE_BOUNDS.items():
                bounds.append(BoundRow(f"the {weights} vote", method, vote.vote_error, getattr(vote, key)))
        return bounds

    @property
    def headline(self) -> str:
        answer, certificate = self.bounds[0], self.record.certificate
        risk, subject = f"{answer.covers}'s true risk", "the classifiers"
        if len(self.columns.classifiers) == 1:
            risk, subject = f"the true risk of {answer.covers}", "it"
        remark = why_worthless(answer.bound, self.class_sizes, self.predicts_one_class)
        return (
            f"With {printing.confidence_percent(certificate.delta)} confidence, {risk} is at most "
            f"{printing.risk_percent(answer.bound)}, on {counted(certificate.n, 'example')} that {subject} "
            f"must not have seen. {remark}"
        ).rstrip()

    @property
    def notes(self) -> tuple[str, ...]:
        """How to read the bounds."""
        if len(self.columns.classifiers) == 1:
            return ()
        notes = _VOTE_NOTES if self.record.vote else (_GIBBS_NOTE, _NO_VOTE_NOTE)
        return (*notes, _OPTIMISED_NOTES[self.optimised_for]) if self.optimised_for else notes

    @property
    def assumptions(self) -> tuple[str, ...]:
        who = "the classifier" if len(self.columns.classifiers) == 1 else "the classifiers in the table"
        return (
            "The rows are independent examples, from the distribution that the predictions are for.",
            f"These rows were not used to train, tune or choose {who}.",
        )

    @property
    def column_lines(self) -> list[str]:
        """The label, the classifiers and what was left out."""
        label = [] if self.columns.label is None else [f"Label: {self.columns.label}"]
        reasons: dict[str, list[str]] = {}
        for name, why in self.columns.left_out.items():
            reasons.setdefault(why, []).append(name)
        left_out = [f"Left out: {listed(names, 8)} ({why})" for why, names in reasons.items()]
        return [*label, f"Classifiers: {listed(self.columns.classifiers, 8)}", *left_out]


def report(
    table: "Table", delta: float, optimise: bool = False, optimise_vote: bool = False, name: str = ""
) -> Report:
    """Certify with the uniform posterior, or with the best for the Gibbs or the tandem bound if asked.

    `name` is the file's, for the saved record.
    """
    n, m = table.losses.shape
    errors = table.losses.T.mean(axis=1)  # along the contiguous axis NumPy sums pairwise, to within 40ε
    posterior, optimised_for = np.full(m, 1 / m), ""
    if optimise_vote and table.losses.dtype == bool:
        posterior, optimised_for = optimal_vote_posterior(table.losses, delta), "vote"
    elif optimise:
        posterior, optimised_for = optimal_posterior(errors, n, delta), "gibbs"
    inputs = {"table": name} | _inputs(table, errors, posterior, delta)
    sizes = {} if table.labels is None else {c: int(k) for c, k in enumerate(np.bincount(table.labels)) if k}
    cautions = table.cautions
    if m == 1 and len(sizes) > MAX_CLASS_BOUNDS:
        cautions += ((f"With over {MAX_CLASS_BOUNDS:,} classes, there is no bound for each class.",),)
    elif m == 1 and table.labels is not None:
        wrong = np.bincount(table.labels[table.losses[:, 0]], minlength=max(sizes) + 1)
        counts = {table.class_names[c]: {"rows": k, "mistakes": int(wrong[c])} for c, k in sizes.items()}
        inputs["classes"] = dict(sorted(counts.items()))
    one_class = table.predictions is not None and table.predictions.min() == table.predictions.max()
    read = _what_was_read(table, len(sizes.keys() - {0}))
    class_sizes = tuple(sizes.values())
    return Report(read, table.columns, cautions, record(inputs), optimised_for, class_sizes, bool(one_class))


def _inputs(table: "Table", errors: Floats, posterior: Floats, delta: float) -> dict[str, Any]:
    inputs = {
        "sha256": table.sha256,
        "label": table.columns.label,
        "left_out": list(table.columns.left_out),
        "where": list(table.where),
        "n": len(table.losses),
        "delta": delta,
        "classifiers": list(table.columns.classifiers),
        "errors": errors.tolist(),
        "posterior": posterior.tolist(),
    }
    if table.losses.dtype == bool:
        inputs["tandem_loss"], inputs["disagreement"] = pair_statistics(table.losses, posterior)
    if table.predictions is not None and table.labels is not None:
        mistakes = inputs["vote_mistakes"] = vote_mistakes(table.predictions, table.labels, posterior)
        if posterior.min() != posterior.max():
            mistakes = vote_mistakes(table.predictions, table.labels, np.full(errors.size, 1 / errors.size))
        inputs["uniform_vote_mistakes"] = mistakes
    elif table.losses.dtype == bool:  # whatever the classes, the vote errs only where half its members do
        is_lost = 2 * np.count_nonzero(table.losses, axis=1) >= errors.size
        inputs["uniform_vote_mistakes"] = int(np.count_nonzero(is_lost))
    return inputs


def _what_was_read(table: "Table", classes: int) -> str:
    n, m = table.losses.shape
    rows, kind = counted(n, "row"), counted(classes, "class", "classes")
    if table.where:
        rows = f"{n:,} of {table.file_rows:,} rows ({', '.join(table.where)})"
    if table.labels is None:
        kind = "0-1 losses" if table.losses.dtype == bool else "losses in [0, 1]"
    return f"Read {rows}, {counted(m, 'classifier')}, {kind}."
