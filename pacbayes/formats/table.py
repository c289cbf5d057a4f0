"""A table of predictions or losses: which column is the truth, and which are classifiers."""

import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacbayes.formats.cells import NUMBER, no_classifier, point, read_classes, read_losses
from pacbayes.formats.sheet import Progress, Sheet

MAX_BYTES = 2**31
_NO_CLASSIFIER = re.compile(
    r"((row|sample|example|image)[ _.-]?)?(id|idx|index)|row|fold|split|correct|"
    r"label|y_true|true_label|target"
)
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # pandas writes an index with no name, and reads it back with this


@dataclass(frozen=True, eq=False)
class Table:
    sha256: str
    classifiers: tuple[str, ...]
    skipped: tuple[str, ...]
    losses: NDArray[Any]  # examples × classifiers; of booleans if every loss is 0 or 1
    predictions: NDArray[np.uint16] | None = None
    labels: NDArray[np.uint16] | None = None
    label: str | None = None
    cautions: tuple[str, ...] = ()  # what could be right, but is more often a mistake


def read_table(
    data: bytes,
    label: str | None = "label",
    ignore: Iterable[str] = (),
    progress: Progress = lambda share: None,
) -> Table:
    """Read predictions, with the true class in the column `label`; or losses, if `label` is None."""
    sheet = Sheet(data, label)
    truth, columns, skipped = _sort_columns(sheet, label, ignore)
    sha256, names = hashlib.sha256(data).hexdigest(), tuple(sheet.names[column] for column in columns)
    if truth is None:
        return Table(sha256, names, skipped, read_losses(sheet, columns, progress).T)
    codes = read_classes(sheet, [truth, *columns], progress)
    wrong = codes[1:] != codes[0]
    cautions = _cautions(names, codes, wrong)
    return Table(sha256, names, skipped, wrong.T, codes[1:].T, codes[0], sheet.names[truth], cautions)


def _cautions(names: tuple[str, ...], codes: NDArray[np.uint16], wrong: NDArray[np.bool_]) -> tuple[str, ...]:
    true = np.bincount(codes[0], minlength=int(codes.max()) + 1) > 0
    flags: dict[str, Any] = {
        "Never wrong, so check for a copy of the true classes": ~wrong.any(axis=1),
        "Predicts a class that no row has, so check that classes are written one way": (
            [] if true[codes.min() :].all() else [not true[column].all() for column in codes[1:]]
        ),
    }
    flagged = {caution: list(itertools.compress(names, each)) for caution, each in flags.items()}
    return tuple(
        f"{caution}: {', '.join(found[:5])}{', …' * (len(found) > 5)}"
        for caution, found in flagged.items()
        if found
    )


def _sort_columns(
    sheet: Sheet, label: str | None, ignore: Iterable[str]
) -> tuple[int | None, list[int], tuple[str, ...]]:
    """The column of true classes, the columns of classifiers, and the names of those left out."""
    header = f"the header, line {sheet.header_line},"
    folded = [name.casefold() for name in sheet.names]
    ignored = {name.strip().casefold() for name in ignore}
    for name in sorted(ignored.difference(folded)):
        raise ValueError(
            f"--ignore names {name!r}, but {header} has no such column; name each one on its own"
        )
    if label is None and all(NUMBER.fullmatch(name) and float(point(name)) <= 1 for name in folded):
        raise ValueError(f"{header} holds losses: add a first line that names the classifiers")

    truths, columns, skipped = [], [], []
    for column, name in enumerate(sheet.names):
        if label is not None and folded[column] == label.strip().casefold():
            truths.append(column)
        elif folded[column] in ignored:
            skipped.append(name)
        elif _UNNAMED.fullmatch(name):
            if name or column == 0:
                skipped.append(name or "the unnamed index")
        elif _NO_CLASSIFIER.fullmatch(folded[column]):
            raise ValueError(no_classifier(name, "going by its name"))
        else:
            columns.append(column)
    if len(truths) > 1:
        raise ValueError(f"{header} has {len(truths)} columns named {label!r}: rename all but one")
    if not columns:
        raise ValueError(f"{header} names no classifier; if that line is a title, delete it")
    for name, count in Counter(sheet.names[column] for column in columns).items():
        if count > 1:
            raise ValueError(f"{header} has {count} columns named {name!r}: rename all but one")
    return truths[0] if truths else None, columns, tuple(skipped)
