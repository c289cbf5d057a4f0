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
_PART = re.compile(r"(?<![a-z])(train(ing)?|test|val(id(ation)?)?|dev)(?![a-z])", re.IGNORECASE)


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
    is_date = not column.fractions and column.sample.mostly(
        [bool(_DATE.fullmatch(text)) for text in column.sample.texts]
    )
    if not is_date and not column.fractions:
        for groups in _coarser(column):
            if len(groups.values) > 1 and not _plain_reason(groups, known):
                return groups
    if reason := _plain_reason(column, known):
        return reason
    if column.counts[column.missing].sum() > len(column.codes) / _FEW:  # the rows without it are a group
        return column
    if is_date and len(column.values) > _FEW and not _errors_differ(column, known):
        return "dates"
    if _is_measured(column, known) and not _has_equal_rows(column, known):
        return "measurements or probabilities"
    return column


def _plain_reason(column: Column, known: Known) -> str:
    if len(column.values) == len(column.codes):
        return "differs in every row"
    return known.repeats.get(pattern(column.codes), "")


def _coarser(column: Column) -> Iterator[Column]:
    """The groups within names: the folders of paths, from the top down, and words as in train_017."""
    sample = column.sample
    if sample.mostly(["/" in text or "\\" in text for text in sample.texts]):
        folders = column.renamed(text.replace("\\", "/").rpartition("/")[0] for text in column.texts)
        parts = [text.split("/") for text in folders.texts]
        for depth in range(1, min(max(map(len, parts)), _FEW) + 1):
            yield folders.renamed("/".join(each[:depth]) for each in parts)
    is_name = [" " not in text for text in sample.texts]
    if len(column.values) > _FEW and all(is_name) and any(map(_PART.search, sample.texts)):
        words = column.renamed(f"*{word[0]}*" if word else "" for word in map(_PART.search, column.texts))
        if words.counts[~words.missing].sum() > len(column.codes) / _FEW:  # not a word in a list of words
            yield words


def _is_measured(column: Column, known: Known) -> bool:
    """Whole numbers that repeat are never taken for measured: they could number speakers, or patients."""
    if not column.fractions:
        return False
    values = np.unique(column.numbers[np.isfinite(column.numbers)])
    gaps = np.diff(values)
    is_rounded = len(values) > 3 and np.median(gaps) < 1.5 * gaps.min() and gaps.min() < 1
    if len(values) > max(_FEW, len(column.codes) / 4) or (len(values) > _FEW and is_rounded):
        return True
    is_probability = values[0] >= 0 and values[-1] <= 1
    decides = any(
        _determines(column, each.column.codes) for each in known.classifiers
    )  # as a tree's leaves do
    return bool(is_probability and (len(values) > _FEW or is_rounded or decides))


def _determines(column: Column, other: Array) -> bool:
    """Whether rows with the same value always agree in `other`."""
    of_value = np.empty(len(column.values), other.dtype)
    of_value[column.codes] = other
    return np.array_equal(of_value.take(column.codes), other)


def _has_equal_rows(column: Column, known: Known) -> bool:
    """Whether many wrong rows share values, and a value always has the same label and loss."""
    if known.label is None:
        return False
    wrong = column.codes[known.losses > 0]
    is_shared = len(wrong) - len(np.unique(wrong)) > max(_FEW, len(wrong) / 2)
    return is_shared and _determines(column, known.label.codes) and _determines(column, known.losses)


def _errors_differ(column: Column, known: Known) -> bool:
    """Whether the mean loss differs between the values by more than chance explains, by a χ² test."""
    sums = np.bincount(column.codes, known.losses - known.losses.mean())
    excess = (sums**2 / column.counts).sum() - len(sums) * known.losses.var()
    return bool(excess > 4 * np.sqrt(2 * len(sums)) * known.losses.var())


def marks_training(column: Column) -> bool:
    """Whether all the rows say that they are training rows."""
    if len(column.values) == 1 and TRAINING_FLAG.fullmatch(folded(column.name)):
        return meaning(column.texts[0]).lower() in ("1", "yes")
    words = map(_PART.search, column.sample.texts)
    return all(word and word[0].lower().startswith("train") for word in words)
