"""Where a table's header is, and what stands between its cells."""

import re
from typing import NamedTuple

import numpy as np

from pacbayes.formats.cells import split
from pacbayes.formats.columns import INDEX, folded, is_usual_label
from pacbayes.formats.settings import Settings

MAX_COLUMNS = 20_000
MAX_ROW = 2**22  # bytes
_DELIMITERS = "\t;,| "  # in order of preference: a name is likelier to hold a comma than a tab
_TITLE_LINES = 50
_TOP_LINES = 200
# One column of losses like 0,51, under a name like "Verlust, Modell A".
_DECIMAL_COMMAS = re.compile(rb"[^,\n]*, [^,\n]*(?=(?s:.*)\n0,\d\d)(\n+(0(,\d+)?|1(,0+)?))+\n*")


class Header(NamedTuple):
    line: int
    end: int  # its last line
    delimiter: str
    names: list[str]  # one for each cell of a row; empty where a column has none
    first_rows: list[list[str]]

    @property
    def shown_names(self) -> list[str]:
        return [name or f"column {column + 1}" for column, name in enumerate(self.names)]

    def first_cells(self, column: int) -> list[str]:
        return [row[column] for row in self.first_rows if column < len(row)]


def find_header(body: bytes, settings: Settings) -> Header:
    """Try each delimiter. The right one finds the label, and as many cells in the next row."""
    top = b"\n".join(body[:MAX_ROW].split(b"\n", _TOP_LINES)[:_TOP_LINES]).decode(errors="ignore").encode()
    candidates = []
    for delimiter in "\t" if settings.losses and _DECIMAL_COMMAS.fullmatch(top) else _DELIMITERS:
        if rows := _filled_rows(top, delimiter):
            named, index = _header_row(rows, settings)
            line, end, cells = rows[index]
            below = [row.cells for row in rows[index + 1 :]]
            if delimiter == " " and cells[0] == "#" and below and len(cells) > len(below[0]):
                cells = cells[1:]  # numpy.savetxt starts its header with "# "
            names = _aligned(cells, below)
            merit = named, len(cells) > 1 and bool(names), len(cells) > 1 and delimiter != " "
            candidates.append((merit, Header(line, end, delimiter, names or cells, below)))
    if not candidates:
        raise ValueError(f"lines 1 to {_TITLE_LINES} are empty" if top.strip() else "the file is empty")
    _, header = max(candidates, key=lambda candidate: candidate[0])
    if len(header.names) > MAX_COLUMNS:
        raise ValueError(f"line {header.line} has more columns than the limit of {MAX_COLUMNS:,}")
    holds_rows = any("\n" in name and name.count(header.delimiter) > 1 for name in header.names)
    if holds_rows or header.end - header.line > _TITLE_LINES:
        raise ValueError(f"line {header.line} opens a quote but does not close it. Close it, or delete it")
    first, *others = (name.replace("\n", " ") for name in header.names)
    return header._replace(names=[first.removeprefix("# ") or INDEX, *others])


class _Row(NamedTuple):
    line: int
    end: int
    cells: list[str]


def _filled_rows(top: bytes, delimiter: str) -> list[_Row]:
    """Empty unless one of them is high enough to be the header."""
    texts, codes, widths, spans = split(top + b'\n"\n', delimiter)  # so that an open quote ends its row
    cells, rows = np.array(texts, object)[codes], []
    for stop, width, end, span in zip(widths.cumsum(), widths, spans.cumsum(), spans, strict=True):
        row = cells[stop - width : stop][: MAX_COLUMNS + 1].tolist()
        if any(row) and not row[0].startswith("sep="):
            rows.append(_Row(int(end - span + 1), int(end), row))
    return rows if rows and rows[0].line <= _TITLE_LINES else []


def _header_row(rows: list[_Row], settings: Settings) -> tuple[bool, int]:
    """The first row that names the label; failing that, the first full one. Losses have no title."""
    if settings.losses:
        return False, 0
    top = [row.cells for row in rows if row.line <= _TITLE_LINES]
    filled = [1 + sum(map(bool, cells[1:])) for cells in top]  # an index has no name
    guess = None
    for index, cells in enumerate(top):
        names = set(map(folded, set(cells))) if filled[index] > 1 else set()
        if folded(settings.label or "label") in names:  # under a guess that is as full, it is a class
            return True, index if guess is None or filled[index] > filled[guess] else guess
        # A usual name such as `y` could be a class, so it counts only in a row fuller than all above.
        may_guess = guess is None and not settings.label and filled[index] > max(filled[:index], default=0)
        if may_guess and any(map(is_usual_label, names)):
            guess = index
    if guess is not None:
        return True, guess
    return False, next(index for index, count in enumerate(filled) if 2 * count > max(filled))


def _aligned(names: list[str], rows: list[list[str]]) -> list[str] | None:
    """A name for each cell of a row, if the two differ only by trailing delimiters or R's row names."""
    if not rows:
        return None
    width = len(rows[0])
    if not any(names[width:] + rows[0][len(names) :]):
        return (names + [""] * width)[:width]
    if width == len(names) + 1 > 2 and len({row[0] for row in rows}) == len(rows):
        return ["", *names]
    return None
