"""The cells of a table of predictions: each distinct cell is interpreted once, and the rest are codes."""

import itertools
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacbayes.formats.cells import cell_text
from pacbayes.formats.columns import Choice
from pacbayes.formats.sheet import Progress, Sheet
from pacbayes.maths.errors import Field, InputError, Message

MAX_CLASSES = 50_000
UNREAD = "\0"  # stands for the rest of a column that has too many values to be a classifier
_NUMBER = re.compile(r"[+-]?(\d{1,50}([.,]\d{0,50})?|[.,]\d{1,50})([eE][+-]?\d{1,3})?")

Codes = NDArray[Any]


def read_codes(
    sheet: Sheet, choice: Choice, columns: list[int], progress: Progress
) -> tuple[Codes, list[str]]:
    """Columns × rows of indices into a list of texts. The first column is the label."""
    texts = {UNREAD: 0, "": 1}
    known: dict[bytes, int] = {}
    brought = np.zeros(len(columns), int)  # how many new cells each column has brought
    live = np.arange(len(columns))
    parts = []
    for cells in sheet.blocks(progress):
        indices, joined = cells.distinct(np.take(columns, live))
        values = joined.split(b"\0")[:-1]
        codes = np.fromiter(map(known.get, values, itertools.repeat(0)), np.int32, len(values))
        if (new := np.flatnonzero(codes == 0)).size:
            owner = np.empty(len(values), int)
            owner[indices] = live
            owner[indices[:, 0]] = 0
            brought += np.bincount(owner[new], minlength=len(columns))
            for index in new.tolist():
                name = unicodedata.normalize("NFC", cell_text(values[index]))
                codes[index] = known[values[index]] = texts.setdefault(name, len(texts))
        part = np.zeros((len(columns), len(cells)), np.min_scalar_type(len(texts)))
        part[live] = codes.astype(part.dtype).take(indices).T
        parts.append(part)
        if brought[0] > MAX_CLASSES:
            cause = f"column {choice.names[columns[0]]!r} has more classes than the limit of {MAX_CLASSES:,}"
            raise InputError(f"{cause}: check ", Field("label"))
        if brought[live[1:]].sum() > MAX_CLASSES:  # names or scores, which would fill the memory
            live = live[(brought[live] < brought[live[1:]].max() / 4) | (live == 0)]
    return np.concatenate(parts, axis=1), list(texts)


def held(table: Codes, size: int) -> tuple[Codes, Codes]:
    """Each pair of a column and a code that it holds, as two arrays."""
    step = max(1, 2**22 // max(size, table.shape[1]))
    found = []
    for start in range(0, len(table), step):
        part = table[start : start + step]
        present = np.zeros((len(part), size), bool)
        present[np.arange(len(part))[:, None], part] = True
        found.append(np.flatnonzero(present) + start * size)
    return np.divmod(np.concatenate(found), size)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def meaning(text: str) -> str:
    """What 1, 1.0, 01 and True have in common."""
    if is_number(text):
        exact = f"{Decimal(text.replace(',', '.')):zf}"
        return exact.rstrip("0").removesuffix(".") if "." in exact else exact
    return {"true": "1", "false": "0"}.get(text.lower(), text)


def numbered(keys: Iterable[str]) -> Codes:
    """For each key, the position of the first that equals it."""
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(key, position) for position, key in enumerate(keys)])


def classes_of(texts: list[str], meanings: Codes, column: Codes, code: Codes) -> tuple[Codes, list[Message]]:
    """Each text's class. Two spellings of one meaning are one class only if no column holds both."""
    shared = (np.bincount(meanings)[meanings] > 1).take(code)
    column, code = column[shared], code[shared]
    pairs = column * len(texts) + meanings[code]
    order = np.argsort(pairs, kind="stable")
    (twice,) = np.nonzero(np.diff(pairs[order]) == 0)
    if not twice.size:
        return meanings, []
    one, other = (texts[code[order[twice[0] + step]]] for step in (0, 1))
    caution = Message(
        f"One column holds both {one!r} and {other!r}, so they count as different classes. If they are the "
        "same, write it one way."
    )
    apart = np.isin(meanings, meanings[code[order[twice]]])
    return np.where(apart, np.arange(len(texts)), meanings), [caution]
