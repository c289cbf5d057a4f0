"""The rows of a CSV or TSV file, in blocks, each with its line.

The rows are split here, because `pandas.read_csv` pads a short row and a blank one to the full width, so
that a small file can cost any amount, and it does not say which line a row came from. Every step below
costs the same for each byte, whatever the bytes are.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacbayes.formats import text
from pacbayes.formats.cells import Cells
from pacbayes.formats.columns import Settings
from pacbayes.formats.header import MAX_ROW, find_header, spanning
from pacbayes.maths.errors import InputError, Message

MAX_CELLS = 10**8
_BLOCK = 2**19  # bytes
_NEWLINE, _SPACE, _QUOTE = b'\n "'

Progress = Callable[[float], None]


def normalised(data: bytes) -> bytes:
    """UTF-8, in which every line ends with a line feed."""
    body = text.decode(data).encode()
    if b"\r" in body:
        body = body.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return body if body.endswith(b"\n") else body + b"\n"


class Sheet:
    def __init__(self, data: bytes, settings: Settings) -> None:
        self._body = normalised(data)
        self.header = find_header(self._body, settings)
        self.lines: NDArray[Any] = np.empty(0, np.uint32)  # of each row, once `blocks` has ended
        self.cautions: list[Message] = []

    def place(self, row: int, name: str) -> str:
        return f"line {self.lines[row]}, column {name!r},"

    def keep(self, rows: NDArray[np.bool_], *advice: str) -> None:
        """Note that the other rows, which hold only missing values, are left out."""
        if not rows.any():
            raise InputError("every row holds only missing values", *advice)
        count = np.count_nonzero(~rows)
        which = "1 row, line" if count == 1 else f"{count:,} rows, from line"
        self.cautions.append(
            Message(f"Left out {which} {self.lines[rows.argmin()]}, with only missing values", *advice, ".")
        )
        self.lines = self.lines[rows]

    def blocks(self, progress: Progress) -> Iterator[Cells]:
        """The cells as they stand in the file, without the blank rows."""
        body, width = self._body, len(self.header.names)
        start, line, size, count = 0, self.header.end + 1, _BLOCK, 0
        lines: list[NDArray[np.uint32]] = []
        for _ in range(self.header.end):
            start = body.index(b"\n", start) + 1
        while start < len(body):
            block = np.frombuffer(body, np.uint8, min(size, len(body) - start), start)
            cuts = (block == _NEWLINE) | (block == ord(self.header.delimiter))
            if body.find(b'"', start, start + size) >= 0:
                cuts &= ~_in_quotes(block, cuts)
            (ends,) = np.nonzero(cuts & (block == _NEWLINE))
            if ends.size:
                block = block[: ends[-1] + 1]
                cells, offsets = self._split(block, cuts[: block.size], ends, line)
                if (count := count + cells.ends.size) > MAX_CELLS:
                    raise ValueError(
                        f"the table has more cells than the limit of {MAX_CELLS:,}: certify fewer rows or "
                        "fewer classifiers"
                    )
                if len(cells):
                    if not lines and self.header.row_names and cells.distinct([0])[0].max() < len(cells) - 1:
                        raise self._ragged(line + offsets[0], width, width - 1)  # R's row names never repeat
                    lines.append((line + offsets).astype(np.uint32))
                    yield cells
                start, line = start + block.size, line + int(np.count_nonzero(block == _NEWLINE))
                progress(start / len(body))
            elif size < MAX_ROW and start + size < len(body):
                size *= 2
            elif (block == _NEWLINE).any():
                raise ValueError(f"line {line} opens a quote that never closes: close it, or delete it")
            else:
                raise ValueError(f"line {line} is longer than the limit of {MAX_ROW // 2**20} MB")
        if not lines:
            raise ValueError(f"there are no rows below the header in line {self.header.line}")
        self.lines = np.concatenate(lines)

    def _split(
        self, block: NDArray[np.uint8], cuts: NDArray[np.bool_], ends: NDArray[np.intp], line: int
    ) -> tuple[Cells, NDArray[np.intp]]:
        """The cells of the rows that are not blank, and how many lines into the block each row starts."""
        width, starts = len(self.header.names), np.append(0, ends[:-1] + 1)
        data = block * ~cuts  # the text has no NUL of its own
        filled = np.maximum.reduceat(data, starts) > _SPACE
        spans = np.ones(ends.size, np.int32)
        if np.count_nonzero(block == _NEWLINE) > ends.size:
            spans = np.add.reduceat(block == _NEWLINE, starts, dtype=np.int32)
        offsets = np.cumsum(spans) - spans
        if not filled.all():
            kept = filled.repeat(ends + 1 - starts)
            block, data, cuts, spans, offsets = (
                block[kept],
                data[kept],
                cuts[kept],
                spans[filled],
                offsets[filled],
            )
        (ends,) = np.nonzero(cuts)
        widths = np.diff(np.flatnonzero(block[ends] == _NEWLINE), prepend=-1)
        if (ragged := widths != width).any():
            row = ragged.argmax()
            raise self._ragged(line + offsets[row], widths[row], width, spans[row])
        if spans.max(initial=1) > 1 and not self.cautions:
            row = spans.argmax()
            self.cautions.append(Message(f"In {spanning(line + offsets[row], spans[row])}."))
        return Cells(data, ends.reshape(-1, width)), offsets

    def _ragged(self, line: int, cells: int, width: int, spans: int = 1) -> ValueError:
        if spans > 1:
            return ValueError(f"in {spanning(line, spans)}")
        return ValueError(
            f"line {line} has {cells} cell{'s' * int(cells > 1)} but the header, line {self.header.line}, "
            f"has {width}. Mend or delete the line that is wrong or is a note, and put any cell that holds "
            f"{self.header.delimiter!r} in quotes"
        )


def _in_quotes(block: NDArray[np.uint8], cuts: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which bytes lie inside a quoted cell, as `csv.reader` has it.

    Quotes in pairs change nothing. An odd run at a cell's start opens a cell, or closes one that is open.
    Any other odd run closes a cell or is plain text, as in `5" disk`: either way no cell is open after it.
    """
    (edges,) = np.nonzero(np.diff(block == _QUOTE, prepend=False, append=False))
    runs = edges[::2][(edges[1::2] - edges[::2]) & 1 == 1]
    starts_cell = np.append(True, cuts)
    starts_cell[1:] |= starts_cell[:-1] & (block == _SPACE)  # as people type: a, "b"
    toggles = starts_cell[runs]
    count = np.cumsum(toggles, dtype=np.int32)
    is_open = (count - np.maximum.accumulate(count * ~toggles)) & 1 == 1
    return np.append(False, is_open).repeat(np.diff(runs, prepend=0, append=block.size))
