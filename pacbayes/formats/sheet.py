"""The rows below a table's header, a block at a time, each with its line."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pacbayes.formats import cells, text
from pacbayes.formats.cells import Codes
from pacbayes.formats.columns import counted
from pacbayes.formats.header import MAX_ROW, find_header
from pacbayes.formats.settings import Settings
from pacbayes.maths.errors import Message

MAX_CELLS = 10**8
_BLOCK = 2**20  # bytes

Flags = NDArray[np.bool_]
Progress = Callable[[float], object]


class Sheet:
    def __init__(self, data: bytes, settings: Settings, progress: Progress = lambda share: None) -> None:
        body = text.decode(data).encode()
        if b"\r" in body:
            body = body.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.header = find_header(body, settings)
        self.cautions: list[Message] = []
        self._body, self.progress = body if body.endswith(b"\n") else body + b"\n", progress
        self._width = len(self.header.names)
        self.selected: Flags | None = None  # for each row of the file, whether it is read; None for all
        self.rewind()

    def rewind(self) -> None:
        self._lines: list[Codes] = []  # of the rows in each block
        self._start, self._line, self.rows = 0, self.header.end + 1, 0  # where the next block starts
        for _ in range(self.header.end):
            self._start = self._line_end(self._start)

    def from_the_top(self) -> "Sheet":
        """A second reader of the same rows."""
        sheet = copy.copy(self)
        sheet.cautions, sheet.progress = [], lambda share: None
        sheet.rewind()
        return sheet

    @property
    def lines(self) -> Codes:
        """Of each row that has been read and kept."""
        return np.concatenate(self._lines)

    def has_more(self) -> bool:
        self.progress(self._start / len(self._body))
        if self.rows * self._width > MAX_CELLS:
            raise ValueError(f"the table has more cells than the limit of {MAX_CELLS:,}. Use fewer rows")
        if self._start == len(self._body) and not self.rows:
            raise ValueError(f"there are no rows below the header in line {self.header.line}")
        return self._start < len(self._body)

    def read_plain(self, columns: list[int], dtype: type, fit: Callable[[Any], Any]) -> NDArray[Any] | None:
        """The next block as rows × `columns`. If it is not plain, or does not `fit`, it is left to `read`."""
        block = self._block()
        table = cells.plain(block, self.header.delimiter, self._width, columns, dtype)
        if table is None or not fit(table):
            return None
        return table[self._advance(len(block), len(table), self._line + np.arange(len(table)))]

    def read_some(self, columns: list[int]) -> tuple[Codes, list[str]]:
        """Like `read`, but quicker if a column may hold a new value in every row."""
        if len(columns) < self._width:
            table = self.read_plain(columns, object, lambda cells: all(map(str.strip, cells[:, 0])))
            if table is not None:
                codes, texts = pd.factorize(table.ravel("F"))
                return codes.reshape(table.shape, order="F"), list(map(str.strip, texts))
        return self.read(columns)

    def read(self, columns: list[int]) -> tuple[Codes, list[str]]:
        """The next block, without blank rows, as rows × `columns` of indices into a list of texts."""
        block = self._block()
        texts, codes, widths, spans = cells.split(block, self.header.delimiter)
        if not widths.size:
            raise ValueError(f"line {self._line} opens a quote that never closes. Close it, or delete it")
        count, lines = int(spans.sum()), self._line + spans.cumsum() - spans
        if "" in texts:
            filled = np.array(texts, object).astype(bool).take(codes)
            rows = np.logical_or.reduceat(filled, widths.cumsum() - widths)
            codes, widths, spans, lines = codes[rows.repeat(widths)], widths[rows], spans[rows], lines[rows]
        if (ragged := widths != self._width).any():
            row = ragged.argmax()
            raise self._ragged(lines[row], widths[row], spans[row])
        if spans.max(initial=1) > 1 and not self.cautions:
            self.caution(f"In {spanning(lines[spans.argmax()], spans.max())}.")
        unread = block.count(b"\n") - count  # the lines of a row whose quote closes in the next block
        wanted = self._advance(len(block.rsplit(b"\n", unread + 1)[0]) + 1, count, lines)
        return codes.reshape(-1, self._width)[wanted].take(columns, axis=1), texts

    def caution(self, *message: str) -> None:
        self.cautions.append(message)

    def keep(self, rows: Flags) -> None:
        self._lines = [self.lines[rows]]

    def find_empty_row(self) -> tuple[int, bool] | None:
        """The line of the first row of empty cells, and whether any other kind of row follows."""
        row = self.header.delimiter * (self._width - 1) or '""'
        position = self._body.find(f"\n{row}\n".encode())
        if position < 0:
            return None
        is_followed = bool(self._body[position:].strip(f"{row}\n".encode()))
        return self._body.count(b"\n", 0, position) + 2, is_followed

    def _block(self) -> bytes:
        size = max(_BLOCK, 500 * self._width)  # pandas has a cost for each column of each block
        return self._body[self._start : self._line_end(self._start + size)]

    def _line_end(self, position: int) -> int:
        end = self._body.index(b"\n", min(position, len(self._body) - 1))
        if end - self._body.rfind(b"\n", 0, end) > MAX_ROW:
            line = self._body.count(b"\n", 0, end) + 1
            raise ValueError(f"line {line} is longer than the limit of {MAX_ROW // 2**20} MB")
        return end + 1

    def _advance(self, size: int, count: int, lines: Codes) -> Flags | slice:
        """Move past `size` bytes and `count` lines, in which rows start on `lines`. Gives those selected."""
        wanted = slice(None) if self.selected is None else self.selected[self.rows :][: lines.size]
        self._start, self._line, self.rows = self._start + size, self._line + count, self.rows + lines.size
        self._lines.append(lines[wanted].astype(np.uint32))
        return wanted

    def _ragged(self, line: int, width: int, span: int) -> ValueError:
        if span > 1:
            return ValueError(f"in {spanning(line, span)}")
        return ValueError(
            f"line {line} has {counted(width, 'cell')}, but the header, line {self.header.line}, has "
            f"{self._width}. Correct the wrong line, or delete it if it is a note. A cell that holds "
            f"{self.header.delimiter!r} must be in quotes"
        )


def spanning(line: int, lines: int) -> str:
    return f"line {line}, a cell spans {lines:,} lines. Check for a quote that is not closed"
