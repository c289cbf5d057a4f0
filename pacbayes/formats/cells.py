"""Whole lines of a CSV file, split into cells by `pandas.read_csv`."""

import io
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Codes = NDArray[Any]


class Rows(NamedTuple):
    texts: list[str]  # without quotes, or spaces around them
    codes: Codes  # each cell's index into `texts`, row after row
    widths: Codes  # how many cells each row has
    spans: Codes  # how many lines each row has


def split(lines: bytes, delimiter: str) -> Rows:
    """The rows as they stand, blank and ragged ones too, up to a quote that does not close.

    Reading a table, pandas pads short rows and can cut long ones, in silence. So it is told that each cell
    is a record of its own, and the last cell of a row keeps its line feed as a mark.
    """
    row_end = "\n" + delimiter
    records = lines.replace(b"\n", row_end.encode()) + b'x"'  # closes an open quote, and opens none
    cells = pd.read_csv(
        io.BytesIO(records),
        sep="\0",  # which no text holds
        lineterminator=delimiter,
        names=["cell"],
        dtype="category",
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    )["cell"].array
    texts = cells.categories.tolist()
    is_last = np.array([text.endswith("\n") for text in texts])
    (ends,) = np.nonzero(is_last.take(cells.codes))
    spans = np.ones(ends.size, int)
    if ends.size < lines.count(b"\n"):
        breaks = np.array([text.count("\n") for text in texts])
        spans = np.diff(breaks.take(cells.codes).cumsum()[ends], prepend=0)
        texts = [text.replace(row_end, "\n") for text in texts]
    widths = np.diff(ends, prepend=-1)
    return Rows(list(map(str.strip, texts)), cells.codes[: widths.sum()], widths, spans)


def plain(lines: bytes, delimiter: str, width: int, columns: list[int], dtype: type) -> NDArray[Any] | None:
    """Rows × `columns`, if each line is a row of `width` cells and those are of that type.

    Unlike `split`, this makes no string of a number, or of a cell in another column.
    """
    others = bytes(set(range(256)).difference(f'{delimiter}"\n'.encode()))
    outline = lines.translate(None, others).replace(b'""', b"")
    if outline != f"{delimiter * (width - 1)}\n".encode() * (len(outline) // width):
        return None
    # Before 3.1, pandas drops digits unless it is told not to; from then on, it warns if it is told.
    old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    try:
        table = pd.read_csv(
            io.BytesIO(lines),
            sep=delimiter,
            names=range(width),
            usecols=columns,
            dtype=dtype,
            decimal="," if delimiter != "," and b"," in lines else ".",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=delimiter != " ",
            low_memory=False,
            **({"float_precision": "round_trip"} if old else {}),
        )
    except ValueError:
        return None
    cells: NDArray[Any] = table.to_numpy()[:, table.columns.get_indexer(columns)]
    return cells
