"""The cells of a table of predictions: each distinct cell is interpreted once, and the rest are codes."""

import unicodedata
from collections.abc import Iterable

import numpy as np

from pacbayes.formats.cells import Codes
from pacbayes.formats.sheet import Sheet
from pacbayes.maths.errors import Field, InputError

MAX_CLASSES = 50_000
UNREAD = "\0"  # stands for the rest of a column that has too many values to be a classifier


def read_codes(sheet: Sheet, columns: list[int]) -> tuple[Codes, list[str]]:
    """Columns × rows of indices into a list of texts. The first column is the label."""
    known, parts = {UNREAD: 0}, []
    brought = np.zeros(len(columns), int)  # how many new texts each column has brought
    live = np.arange(len(columns))
    while sheet.has_more():
        codes, texts = sheet.read_some(np.take(columns, live).tolist())
        owner = np.full(len(texts), -1)
        owner[codes] = live
        owner[codes[:, 0]] = 0
        used = np.flatnonzero(owner >= 0).tolist()
        before, recoded = len(known), np.zeros(len(texts), int)
        recoded[used] = [known.setdefault(unicodedata.normalize("NFC", texts[i]), len(known)) for i in used]
        brought += np.bincount(owner[recoded >= before], minlength=len(columns))
        part = np.zeros((len(columns), len(codes)), np.min_scalar_type(len(known)))
        part[live] = recoded.astype(part.dtype).take(codes).T
        parts.append(part)
        if brought[0] > MAX_CLASSES:
            raise InputError(
                f"there are more classes than the limit of {MAX_CLASSES:,}. Check the choice of ",
                Field("label"),
            )
        if brought[live[1:]].sum() > MAX_CLASSES:  # names or scores, which would fill the memory
            live = live[(brought[live] < brought[live[1:]].max() / 4) | (live == 0)]
    return np.concatenate(parts, axis=1), list(known)


def numbered(keys: Iterable[str]) -> Codes:
    """For each key, the position of the first that equals it."""
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(key, position) for position, key in enumerate(keys)])
