"""Whether a column that is neither the label nor a classifier can say anything about the rows.

It is harmless only for a reason that its values show. Otherwise it sorts the rows into groups.
"""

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
    def losses(self) -> Array:
        """Each row's mean loss. A cell that is not a loss is refused later."""
        total: Array = sum((each.losses for each in self.used), np.zeros(1))
        return np.where(np.isnan(total), 1, total / len(self.used))


def judge(column: Column, known: Known) -> str | Column:
    """Why the column is harmless; or else its groups, as a column."""
    if len(column.values) == 1:
        return "empty" if column.missing[0] else "constant"
    is_date = column.mostly(_DATE.fullmatch)
    for groups in () if is_date else _coarser(column):
        if len(groups.values) > 1 and not _plain_reason(groups, known):
            return groups
    if reason := _plain_reason(column, known):
        return reason
    rows, values = len(column.codes), len(column.values)
    if column.counts[column.missing].sum() > rows / _FEW:  # the rows without a value are a group
        return column
    # By chance, the χ² of the losses on each date has a mean of `values`, and twice that variance.
    if (
        is_date
        and values > _FEW
        and rows * _explained(column, known.losses) < values + 4 * (2 * values) ** 0.5
    ):
        return "dates"
    if column.fractions and _is_measured(column, known) and not _has_equal_rows(column, known):
        return "measurements or probabilities"
    return column


def _plain_reason(column: Column, known: Known) -> str:
    if len(column.values) == len(column.codes):
        return "differs in every row"
    return known.repeats.get(pattern(column.codes), "")


def _coarser(column: Column) -> Iterator[Column]:
    """The groups within names: the folders of paths, from the top down, and words as in train_017."""
    if column.mostly(_SLASH.search):
        folders = column.renamed(text.replace("\\", "/").rpartition("/")[0] for text in column.texts)
        parts = [text.split("/") for text in folders.texts]
        for depth in range(1, min(max(map(len, parts)), _FEW) + 1):
            yield folders.renamed("/".join(each[:depth]) for each in parts)
    if len(column.values) > _FEW and column.mostly(_PART.match, share=1 / _FEW):
        yield column.renamed(f"*{word[1]}*" if word else "" for word in map(_PART.match, column.texts))


def _is_measured(column: Column, known: Known) -> bool:
    """Of a column with fractions. Whole numbers that repeat could number speakers, or patients."""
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
