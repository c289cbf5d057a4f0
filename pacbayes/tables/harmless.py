"""Whether a column that is neither the label nor a classifier can say anything about the rows.

It is harmless only for a reason that its values show. Otherwise it sorts the rows into groups.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pacbayes.tables.cells import Array, Column
from pacbayes.tables.names import TRAINING_FLAG, folded
from pacbayes.tables.scoring import Scored
from pacbayes.tables.values import meaning

MARKS = "marks right and wrong"
_FEW = 20  # values; as many can be a list of groups, whatever they look like
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3,9})[-/. ]\d\d(\d\d)?)([ T]\d.*)?"
)
_SLASH = re.compile(r"[/\\]")
# A name, with no spaces, that has the word for a part of a data set in it.
_PART = re.compile(r"(?=\S*$)\S*?(?<![a-z])(train(ing)?|test|val(id(ation)?)?|dev)(?![a-z])", re.IGNORECASE)
# What follows a name's last separator, or else its last digits; and any file ending.
_ENDING = re.compile(r"((?<=[_./-])[^_./-]+?|\d+)(\.[A-Za-z]\w{1,3})?$")
_ALL = 1 - 1e-9  # of a variance


def pattern(codes: Array) -> bytes:
    """The same for any two columns that group the rows alike."""
    if codes.dtype == float:  # fractional losses are not a grouping
        return b""
    return (codes != codes[0] if codes.dtype == bool else codes).tobytes()


@dataclass
class Known:
    """What the table says about each row, which a harmless column may repeat."""

    label: Column | None
    classifiers: list[Scored]  # all those in the file
    used: list[Scored]

    @cached_property
    def repeats(self) -> dict[bytes, str]:
        found = {pattern(each.losses): MARKS for each in self.classifiers}
        found |= {pattern(each.column.codes): "repeats a classifier" for each in self.classifiers}
        return found | ({pattern(self.label.codes): "repeats the label"} if self.label else {})

    @cached_property
    def best(self) -> Scored:
        return min(self.used, key=lambda each: each.losses.mean())

    @cached_property
    def losses(self) -> Array:
        """The best classifier's. A cell that is not a loss is refused later."""
        return np.where(np.isnan(self.best.losses), 1.0, self.best.losses)


def judge(column: Column, known: Known) -> str | Column:
    """Why the column is harmless; or else its groups, as a column."""
    if len(column.values) == 1:
        return "empty" if column.missing[0] else "constant"
    is_date = column.mostly(_DATE.fullmatch)
    for groups in () if is_date or column.fractions else _coarser(column):
        if len(groups.values) > 1 and not _plain_reason(groups, known):
            return groups
    if reason := _plain_reason(column, known):
        return reason
    if column.counts[column.missing].sum() > len(column.codes) / _FEW:  # the rows without a value are a group
        return column
    if column.fractions:
        is_measured = _is_measured(column, known) and not _has_equal_rows(column, known)
        return "measurements or probabilities" if is_measured else column
    if len(column.values) > _FEW and (is_date or _is_scattered(column)) and not _losses_differ(column, known):
        return "dates" if is_date else "measurements"
    return column


def _plain_reason(column: Column, known: Known) -> str:
    # Were all the rows of one value copies, this ratio is how much the error's variance would grow.
    if column.counts @ column.counts / len(column.codes) < 1.05:
        return "differs from row to row"
    return known.repeats.get(pattern(column.codes), "")


def _coarser(column: Column) -> Iterator[Column]:
    """The groups within names: a path's folders from the top down, and stems as in speaker03_017.wav."""
    if column.mostly(_SLASH.search):
        folders = column.renamed(text.replace("\\", "/").rpartition("/")[0] for text in column.texts)
        parts = [text.split("/") for text in folders.texts]
        for depth in range(1, min(max(map(len, parts)), _FEW) + 1):
            yield folders.renamed("/".join(each[:depth]) for each in parts)
    if len(column.values) < len(column.codes) / 2 or column.mostly(
        lambda text: " " in text or text.isdecimal()
    ):
        return
    if column.mostly(_PART.match, share=1 / _FEW):
        yield column.renamed(f"*{word[1]}*" if word else "" for word in map(_PART.match, column.texts))
    stems = column.renamed(_ENDING.sub("*", text.replace("\\", "/"), count=1) for text in column.texts)
    if len(stems.values) < len(column.codes) / 2:  # random ids share a stem now and then
        yield stems


def _is_scattered(column: Column) -> bool:
    """Whether it holds whole numbers as a latency does: many occur once, and many in between never do."""
    numbers = column.numbers[~column.missing]
    return bool(np.mean(column.counts == 1) > 0.2 and np.ptp(numbers) > 1.2 * len(numbers))


def _losses_differ(column: Column, known: Known) -> bool:
    """By chance, this χ² has a mean of the number of values, and twice that variance."""
    values = len(column.values)
    return len(column.codes) * _explained(column, known.losses) > values + 4 * math.sqrt(2 * values)


def _is_measured(column: Column, known: Known) -> bool:
    """Of a column with fractions."""
    values = np.unique(column.numbers[np.isfinite(column.numbers)])
    gaps = np.diff(values)
    is_rounded = len(values) > 3 and np.median(gaps) < 1.5 * gaps.min() and gaps.min() < 1
    is_probability = values[0] >= 0 and values[-1] <= 1
    if len(values) > _FEW:
        return bool(is_probability or is_rounded or len(values) > len(column.codes) / 4)
    is_saturated = len(values) > 2 and column.numbers[column.counts.argmax()] in (0, 1)
    # So few values may also be the leaves of a tree, each of which has one prediction.
    are_leaves = any(_explained(column, each.column.codes) > _ALL for each in known.classifiers)
    return bool(is_probability and (is_rounded or is_saturated or are_leaves))


def _has_equal_rows(column: Column, known: Known) -> bool:
    """Whether many wrong rows share values, and a value always has the same label and loss."""
    wrong = column.codes[known.losses > 0]
    if known.label is None or len(wrong) - len(np.unique(wrong)) < max(_FEW, len(wrong) / 2):
        return False
    return min(_explained(column, known.label.codes), _explained(column, known.losses)) > _ALL


def _explained(column: Column, numbers: Array) -> float:
    """The share of the variance of `numbers` that lies between the column's groups; 0 if they never vary."""
    deviations = numbers - numbers.mean()
    between = (np.bincount(column.codes, deviations) ** 2 / column.counts).sum()
    return float(between / (deviations @ deviations + 1e-12))


def marks_training(column: Column) -> bool:
    """Whether all the rows say that they are training rows."""
    if len(column.values) == 1 and TRAINING_FLAG.fullmatch(folded(column.name)):
        return meaning(column.texts[0]).lower() in ("1", "yes")
    words = map(_PART.match, column.sample.texts)
    return all(word and word[1].lower().startswith("train") for word in words)
