"""A block of cells, kept as bytes: a Python object for each would cost more than all the rest."""

import re
import secrets
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# What R, pandas, databases and spreadsheets write for a value that they lack.
MISSING = re.compile(r"n/?a|<na>|-?nan|null|none|\?|\\n|#n/?[a-z]|#¡?¿?[\w/]+[!?]|err:\d{3}", re.IGNORECASE)
_LOW_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_WORDS_UP_TO = 32  # bytes; a longer cell is worth an object
# Odd, so that distinct words stay distinct; and random, so that no file can crowd pandas' hash table.
_SCATTER = np.uint64(secrets.randbits(64) | 1)

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Cells:
    data: NDArray[np.uint8]  # each cell, and a NUL after it
    ends: Indices  # rows × columns: where that NUL is

    def __len__(self) -> int:
        return len(self.ends)

    def distinct(self, columns: list[int] | Indices, merge: bool = True) -> tuple[Indices, bytes]:
        """Rows × `columns` of indices into the distinct cells; and those cells, each with its NUL.

        Without `merge`, every cell counts as distinct, which is quicker where most of them are.
        """
        sizes = np.diff(self.ends.ravel(), prepend=-1)
        ascending = np.sort(columns)
        chosen = np.arange(sizes.size).reshape(self.ends.shape).take(ascending, axis=1).ravel()
        lengths = sizes[chosen] - 1
        starts = self.ends.ravel()[chosen] - lengths
        indices = _numbered(self.data.tobytes(), starts, lengths) if merge else np.arange(chosen.size)
        is_first = np.zeros(sizes.size, bool)
        is_first[chosen[np.diff(np.maximum.accumulate(indices), prepend=-1) > 0]] = True
        indices = indices.reshape(len(self), -1).take(ascending.searchsorted(columns), axis=1)
        return indices, self.data[is_first.repeat(sizes)].tobytes()


def _numbered(data: bytes, starts: Indices, lengths: Indices) -> Indices:
    """Number the distinct pieces of `data`, in order of appearance; 8 bytes are compared at a time."""
    words = np.ndarray(len(data), "<u8", data + bytes(8), strides=(1,))
    numbers = _factorize(words[starts] & _LOW_BYTES.take(lengths, mode="clip"))
    if lengths.max() <= 8:
        return numbers
    for offset in range(8, _WORDS_UP_TO + 1, 8):
        if not (longer := np.flatnonzero(lengths > offset)).size:
            break
        if offset < _WORDS_UP_TO:
            rest = words[starts[longer] + offset] & _LOW_BYTES.take(lengths[longer] - offset, mode="clip")
        else:
            spans = zip(starts[longer].tolist(), lengths[longer].tolist(), strict=True)
            rest = np.fromiter((data[start : start + length] for start, length in spans), object)
        numbers[longer] = numbers.max() + 1 + _factorize(numbers[longer] * starts.size + _factorize(rest))
    return _factorize(numbers)


def _factorize(values: NDArray[Any]) -> Indices:
    import pandas as pd  # slow to import, and most commands read no table

    numbers: Indices = pd.factorize(values if values.dtype == object else values.view(np.uint64) * _SCATTER)[
        0
    ]
    return numbers


def cell_text(cell: bytes) -> str:
    """A cell without its quotes, and without spaces around it."""
    plain = cell.decode().strip()
    if plain[:1] == '"' == plain[-1:] and len(plain) > 1:
        return plain[1:-1].replace('""', '"').strip()
    return plain


def first(flags: NDArray[np.bool_]) -> tuple[int, int]:
    """The column and the row of the first cell that is flagged, in an array of columns × rows."""
    row = int(flags.any(axis=0).argmax())
    return int(flags[:, row].argmax()), row
