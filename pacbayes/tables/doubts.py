"""The question that a column raises, with the rows and the error in each of its groups."""

import numpy as np
import pandas as pd

from pacbayes.maths.copies import count_copies
from pacbayes.maths.errors import Field, Message
from pacbayes.tables import names
from pacbayes.tables.cells import Column
from pacbayes.tables.classes import Classes
from pacbayes.tables.harmless import MARKS, Known, judge, marks_training
from pacbayes.tables.names import listed, short
from pacbayes.tables.questions import Group, Question
from pacbayes.tables.scoring import Scored

_DENOMINATORS = np.arange(1, 25)
_GROUPS = 12  # of one column
_ROWS_PER_VALUE = 5  # with fewer, any column would seem to follow the label


def doubt_about(column: Column, scored: Scored | None, known: Known) -> Question | str:
    """A question, or why the column is harmless."""
    if marks_training(column):
        all_rows = column if len(column.values) == 1 else column.renamed(["*train*"] * len(column.values))
        return _question(all_rows, known, "Every row is marked as a training row.")
    if len(column.values) > 1 and names.WEIGHT.fullmatch(names.folded(column.name)):
        return _question(column, known, "It may be a weight or a count, but each row counts only once.")

    groups = judge(column, known)
    if scored and groups == MARKS and names.suggests_predictions(column.name):
        return _question(column, known, "It holds either predictions, or marks of right and wrong.", True)
    if scored and not scored.fits and scored.is_skilled:  # as free answers, which differ in every row
        groups = column
    if isinstance(groups, str):
        return groups
    if scored and (scored.fits or scored.is_skilled):
        doubt = scored.doubt or "has a name that is not usual for a classifier"
        return _question(column, known, f"It {doubt}.", True)
    if groups is column and known.label and _follows(column, known.label):
        remark = f"If it holds predictions in another spelling, write them as in {known.label.name!r}."
        return _question(column, known, remark, True)
    return _question(groups, known, "")


def _question(groups: Column, known: Known, remark: str, may_be_classifier: bool = False) -> Question:
    means = np.bincount(groups.codes, known.losses) / groups.counts
    is_zero_one = known.best.losses.dtype == bool
    commonest = []
    for code in np.argsort(-groups.counts, kind="stable")[:_GROUPS]:
        error = f"{100 * means[code]:.3g}% wrong" if is_zero_one else f"mean loss {means[code]:.3g}"
        commonest.append(Group(groups.texts[code], int(groups.counts[code]), error))
    return Question(groups.name, remark, tuple(commonest), len(groups.values), may_be_classifier)


def _follows(column: Column, label: Column) -> bool:
    """Whether the commonest label under each value makes far fewer mistakes than the commonest of all."""
    rows = len(label.codes)
    if len(column.values) > min(2 * len(label.values), rows / _ROWS_PER_VALUE):
        return False
    pairs = pd.DataFrame({"value": column.codes, "label": label.codes}).value_counts()
    return bool(rows - pairs.groupby("value").max().sum() < 0.7 * (rows - label.counts.max()))


def doubt_about_copies(columns: list[Column], label: Column | None) -> list[Question]:
    """Only measured values can show that equal rows are copies. An id would make every row differ."""
    measured = [column for column in columns if column.fractions and not _holds_ratios(column)]
    if not measured or any(len(column.values) == len(column.codes) for column in measured):
        return []
    table = np.array([column.numbers.take(column.codes) for column in measured]).T
    copies = count_copies(table, label.codes if label else None)
    remark = (
        f"{copies:,} of the {len(table):,} rows are copies of other rows in "
        f"{listed(column.name for column in measured)}, which chance cannot explain. If the rows were "
        "resampled, keep one row for each example."
    )
    return [Question("", remark)] if copies else []


def _holds_ratios(column: Column) -> bool:
    """Scores such as F1 are ratios of small counts, like 2/3 and 4/7, so they are often equal by chance."""
    values = np.clip(column.sample.numbers, -0.01, 1.01)[:, None]  # which are not near a ratio
    is_ratio = np.abs(values - (values * _DENOMINATORS).round() / _DENOMINATORS) < 6e-4  # to three decimals
    return bool(column.sample.counts @ is_ratio.any(axis=1) > 0.7 * len(column.sample.codes))


def why_not_classes(column: Column, label: Column | None) -> str:
    cell = short(column.texts[column.missing.argmin()])
    if label is None:
        return f"has values such as {cell!r}, which are not between 0 and 1"
    if column.fractions and not label.fractions and np.nanmax(np.abs(column.numbers - 0.5)) <= 0.5:
        return (
            f"holds probabilities, such as {cell!r}. Turn them into classes first: with "
            "(p >= 0.5).astype(int) for two classes, or with argmax for more"
        )
    return (
        f"has values such as {cell!r}, but {label.name!r} has {short(label.texts[0])!r}. If these are "
        "predictions, write the classes in the same way. If they are features, add each model's predictions"
    )


def why_no_classifier(columns: list[Column], scored: dict[Column, Scored], label: Column | None) -> Message:
    start = "no column is taken for a classifier. "
    if not columns:
        return start, "Each classifier needs a column of its own. If the first line is a title, delete it"
    copies = {each for each in columns if label and np.array_equal(each.codes, label.codes)}
    if copy := next((each for each in columns if each in copies and each not in scored), None):
        classes = Classes(copy, ())
        if coded := [each.name for each in columns if each not in copies and classes.fill(each)]:
            cause = f"The classes in {listed(coded)} are written as in {copy.name!r}, which repeats the label"
            return start, f"{cause}. Take the true classes from that column with ", Field("label")
    if not label and any(names.is_mark(each.name) for each in scored):
        return start, "If higher is better, use ", Field("scores"), ". If lower is, use ", Field("losses")
    if fitting := [each for each in scored.values() if each.fits]:
        causes = (
            f"Column {short(each.column.name)!r} {each.doubt or 'is left out by its name'}. "
            for each in fitting[:3]
        )
        return start, *causes, "Name the real classifiers with ", Field("classifiers")
    spelled = [each for each in columns if label and _follows(each, label)]
    closest = min(spelled or columns, key=lambda column: (not column.fractions, len(column.values)))
    advice = "" if label else ". If the first line is a title, delete it"
    return start, f"Column {short(closest.name)!r} {why_not_classes(closest, label)}{advice}"
