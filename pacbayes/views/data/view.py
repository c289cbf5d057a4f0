"""The link says what is shown: the upload that it names, or else the example, or else a paper's numbers."""

from base64 import b64decode
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any

import param

from pacbayes.formats import report
from pacbayes.formats.record import PURPOSES, Record, record
from pacbayes.formats.table import Settings
from pacbayes.maths.certificate import assumptions
from pacbayes.maths.errors import Field, InputError
from pacbayes.maths.vote import VOTE_BOUNDS, VOTE_NOTE
from pacbayes.plots.kl_plot import kl_marks
from pacbayes.state import link
from pacbayes.views.data import columns
from pacbayes.views.data.jobs import Job, Outcome, warm_up
from pacbayes.views.data.results import Results, Shown
from pacbayes.views.data.uploads import MAX_UPLOAD, File, Uploads, example
from pacbayes.web.experiment_parts import readout
from pacbayes.web.view import Context, View, action

_PAPER = ("data_gibbs_loss", "data_kl_divergence", "data_n", "data_draws", "data_draws_delta")
_CHOICES = ("data_label", "data_losses", "data_ignore", "data_classifiers", "data_classes")
_OPTIMISE = ("data_optimise", "data_optimise_vote")
_SOURCE = ("data_example", "data_file", "data_hash")

# What the reader's messages call the controls.
_WORDS = {
    "label": "the “Label” row",
    "ignore": "the “Classifier” row",
    "classifiers": "“Keep as classifiers”",
    "losses": "“The cells are losses”",
    "class": "“Real classes”",
}


class DataView(View):
    key, title = "data", "Your data"

    data_example = param.Boolean(False)
    data_file = param.String("", doc="An upload's name. The file itself is in no link.")
    data_hash = param.String(
        "", doc="Of the table that the choices are for; without it, they await an upload."
    )

    data_label = param.String("label")
    data_losses = param.Boolean(False, label="The cells are losses")
    data_ignore = param.String("")
    data_classifiers = param.String("")
    data_classes = param.String("", label="Real classes")

    data_optimise = param.Boolean(False, label="Optimise the posterior")
    data_optimise_vote = param.Boolean(False, label="Optimise the vote")

    data_gibbs_loss = param.Number(0.03, bounds=(0, 1), label="Gibbs loss")
    data_kl_divergence = param.Number(5000, bounds=(0, None), label="KL, in nats")
    data_n = param.Integer(60_000, bounds=(1, link.MAX_N), label="Sample size")
    data_draws = param.Integer(None, bounds=(1, link.MAX_N), allow_None=True, label="Monte Carlo draws")
    data_draws_delta = param.Number(
        0.01, bounds=(0, 1), inclusive_bounds=(False, False), label="δ′ for the draws"
    )

    shown: Shown = param.Parameter(Shown(), precedence=-1)  # type: ignore[assignment]
    receiving = param.String("", precedence=-1, doc="The name of the file that is on its way.")

    def __init__(self, **parameters: Any) -> None:
        self._uploads, self._results = Uploads(), Results()
        self._chosen: dict[str, dict[str, Any]] = {}  # the last choices for each upload, by its hash
        super().__init__(**parameters)  # type: ignore[no-untyped-call]
        self._refresh()

    # Choosing what to certify

    @action
    def upload(self, size_and_name: str) -> None:
        """Announce a file, whose bytes follow in chunks."""
        size, _, name = size_and_name.partition(" ")
        with self._arriving():
            self._uploads.begin(name.strip()[:200].strip() or "The file", int(size))
        self.prepare(size)
        if not int(size):
            self.chunk("")

    @action
    def prepare(self, size: str) -> None:
        """A file is being chosen or sent, which takes about as long as a worker does to start."""
        if self.visit.schedule:
            warm_up(int(size))

    @action
    def chunk(self, base64: str) -> None:
        """Until the last, this changes no parameter, so nothing is rendered."""
        with self._arriving():
            file = self._uploads.add(b64decode(base64))
        if file:
            self._results.forget()
            self._turn_to(file)

    @contextmanager
    def _arriving(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            kept = ". The result shown is still the earlier one" if self.shown.record else ""
            raise ValueError(f"{error}{kept}") from None
        finally:
            self.receiving = self._uploads.incoming.name if self._uploads.incoming else ""

    @action
    def source(self, name: str) -> None:
        """Show the "example", the "paper", or the last "upload"."""
        self._turn_to({"example": example(), "upload": next(iter(self._uploads.files), None)}.get(name))

    @action
    def paper(self, text: str, name: str) -> None:
        """Set one of a paper's numbers. Even if it is refused, the table is no longer what was asked for."""
        if name in _PAPER:
            self._turn_to(None)
            self.visit.set(**{name: text})

    def _turn_to(self, file: File | None) -> None:
        """Choices go with their table. Those from a link that names none go to the first upload."""
        uploaded = file if file is not example() else None
        mark = uploaded.mark if uploaded else ""
        fields = {
            "data_example": file is example(),
            "data_file": uploaded.name if uploaded else "",
            "data_hash": mark,
        }
        if self.data_hash not in ("", mark):
            self._chosen[self.data_hash] = {name: getattr(self, name) for name in _CHOICES}
            fields |= self._no_choices()
        if mark != self.data_hash:
            fields |= self._chosen.get(mark, {})
        self.param.update(fields)
        self.visit.clear_error("data_classes", *(_PAPER if file else ()))
        self._refresh()  # the same file, sent again, changes no field

    def _no_choices(self) -> dict[str, Any]:
        return {name: self.param[name].default for name in _CHOICES}

    @param.depends("data_optimise", watch=True)
    def _optimise_for_gibbs_alone(self) -> None:
        self.data_optimise_vote &= not self.data_optimise

    @param.depends("data_optimise_vote", watch=True)
    def _optimise_for_the_vote_alone(self) -> None:
        self.data_optimise &= not self.data_optimise_vote

    # Choosing columns

    @action
    def column(self, value: str, what: str, position: str = "") -> None:
        """Choose the "label", tick a "classifier", settle the "doubtful" ones, or "forget" it all."""
        if not (job := self.shown.job):
            return
        marked, settings = self.shown.columns, job.settings
        names = {str(column.position): column.name for column in marked}
        if what == "label" and value in names:
            settings = columns.with_label(settings, marked, names[value])
        elif what == "classifier" and position in names and value == "1":
            settings = columns.with_classifier(settings, marked, names[position])
        elif what == "classifier" and position in names:
            settings = columns.without(settings, marked, [names[position]])
        elif what == "doubtful" and value == "1":
            settings = columns.overruling(settings, marked)
        elif what == "doubtful":
            settings = columns.without(settings, marked, (c.name for c in marked if c.role == "doubtful"))
        elif what == "forget":
            settings = Settings()
        texts = {
            "data_hash": job.file.mark,
            "data_label": settings.label or "",
            "data_losses": link.format_value(settings.losses),
            "data_ignore": columns.joined(settings.ignore),
            "data_classifiers": columns.joined(settings.classifiers),
            "data_classes": columns.joined(settings.classes),
        }
        if link.read(self, texts):
            raise ValueError("A link cannot hold so many names: use the command pacbayes certify-table")

    def _settings(self, file: File) -> Settings:
        if self.data_hash != file.mark:
            return Settings()
        ignore, classifiers, classes = map(
            columns.split, (self.data_ignore, self.data_classifiers, self.data_classes)
        )
        if self.data_losses:
            return Settings(losses=True, ignore=ignore, classifiers=classifiers)
        return Settings(
            None if self.data_label == "label" else self.data_label, False, ignore, classifiers, classes
        )

    # From the link to a result

    @param.depends("visit.view", "experiment.delta", *_SOURCE, *_CHOICES, *_OPTIMISE, *_PAPER, watch=True)
    def _refresh(self) -> None:
        if self.visit.view != self.key:
            return
        file, delta = example() if self.data_example else None, float(self.experiment.delta)
        if self.data_file:
            file = self._uploads.find(self.data_file, self.data_hash)
        if file:
            job = Job(file, self._settings(file), delta, self.data_optimise, self.data_optimise_vote)
            shown = self._results.of_table(job, self._paper(delta))
        else:
            shown = self._results.without_table(Shown() if self.data_file else self._paper(delta))
        running, self.shown = self.shown.awaited if self.busy else None, shown
        if not shown.awaited:
            self.cancel()
        elif shown.awaited != running:
            self.compute(shown.awaited.workers, shown.awaited, partial(self._finished, shown.awaited))

    def _paper(self, delta: float) -> Shown:
        names = _PAPER if self.data_draws else _PAPER[:3]
        inputs = {name.removeprefix("data_"): getattr(self, name) for name in names}
        try:
            return Shown(record(inputs | {"delta": delta}))
        except InputError as error:  # each number is valid, but δ and δ′ together are not
            return Shown(problem=error.with_names({"delta": "δ", "draws_delta": "δ′"}))

    def _finished(self, job: Job, done: Future[Outcome]) -> None:
        self._results.keep(job, done)
        self._refresh()

    @action
    def retry(self, _: str) -> None:
        self._results.forget()
        self._refresh()

    # The parts

    def _current(self) -> Record | None:
        refused = any(notice.view == self.key for notice in self.visit.refused.values())
        return None if refused else self.shown.record

    @param.depends("receiving")
    def drop(self) -> Context:
        return {"receiving": self.receiving, "megabytes": MAX_UPLOAD // 2**20}

    @param.depends("shown")
    def layout(self) -> Context:
        shown, last = self.shown, next(iter(self._uploads.files), None)
        return {
            "table": bool(self.data_file or self.data_example),
            "aside": last and not (shown.job and shown.job.file is last) and last.name,
            "paper": _PAPER,
            "current": bool(self._current()),
        }

    @param.depends("shown", "busy")
    def origin(self) -> Context:
        job, own, current = self.shown.job, self.shown.own_report, self._current()
        return {
            "name": job.file.name if job else self.data_file,
            "read": own.read if own else "",
            "busy": self.busy,
            "json": current and current.to_json(),
        }

    @param.depends("shown")
    def said(self) -> Context:
        shown = self.shown
        chosen = any(getattr(self, name) != usual for name, usual in self._no_choices().items())
        return {
            "shown": shown,
            "absent": not shown.job and self.data_file,
            "problem": shown.outcome and shown.outcome.problem.with_names(_WORDS),
            "cautions": [each.with_names(_WORDS) for each in shown.report.cautions] if shown.report else [],
            "awaiting": chosen and not self.data_hash,
        }

    @param.depends("shown")
    def preview(self) -> Context:
        job, outcome, marked = self.shown.job, self.shown.outcome, self.shown.columns
        said = (
            self.shown.own_report.cautions if self.shown.own_report else [outcome.problem if outcome else ()]
        )
        parts = {part for message in said for part in message if isinstance(part, Field)}
        return {
            "job": job,
            "outcome": outcome,
            "report": self.shown.own_report,
            "rows": self.shown.top.rows[:3] if self.shown.top else (),
            "columns": columns.shown(marked),
            "width": len(marked),
            "example": job and job.file is example(),
            "chosen": job and job.settings != Settings(),
            "classes": "class" in parts or bool(job and job.settings.classes),
        }

    @param.depends("shown")
    def readout(self) -> Context:
        current = self._current()
        if not current or "posterior" not in current.inputs:
            return readout(current.certificate if current else None)
        posterior, errors = current.inputs["posterior"], current.inputs["errors"]
        vectors = {"posterior": posterior, "errors": errors, "prior": [1 / len(errors)] * len(errors)}
        return readout(current.certificate, vectors=vectors)

    @param.depends("shown")
    def result(self) -> Context:
        shown = self.shown
        placed = shown.report.record if shown.report else shown.record
        return {
            "record": placed,
            "report": shown.report,
            "table": bool(shown.file),
            "marks": placed and kl_marks(placed.certificate),
            "subject": f"{self.key} {shown.file.mark if shown.file else ''}",
            "assumptions": placed and assumptions(placed.certificate),
            "example": shown.file is example(),
            "purposes": PURPOSES,
            "vote_bounds": VOTE_BOUNDS,
            "notes": {"vote": VOTE_NOTE, "no vote": report.NO_VOTE_NOTE, **report.POSTERIOR_NOTES},
        }
