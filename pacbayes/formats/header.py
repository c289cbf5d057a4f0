"""Where a table's header is, and what stands between its cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pacbayes.formats.columns import INDEX, Settings, folded, is_usual_label

MAX_COLUMNS = 20_000
MAX_ROW = 2**22  # bytes
_DELIMITERS = "\t;,| "  # in order of preference: a name is likelier to hold a comma than a tab
_TITLE_LINES = 50
_FIRST_ROWS = 8


class _Row(NamedTuple):
    line: int
    end: int  # its last line
    cells: list[str]
    filled: int


@dataclass(frozen=True)
class Header:
    line: int
    end: int
    delimiter: str
    names: tuple[str, ...]  # one for each cell of a row; empty where a column has none
    row_names: bool  # R gives the first column no cell in the header
    first_rows: tuple[list[str], ...]


def find_header(body: bytes, settings: Settings) -> Header:
    """The row that names the label; failing that, the fullest. A table of losses has its header first."""
    head = body[:MAX_ROW].decode(errors="ignore")
    candidates = []
    for rank, delimiter in enumerate(_DELIMITERS):
        if delimiter not in head and delimiter != ";":  # which also stands for a table of one column
            continue
        rows, fullest = _rows(head, delimiter), 0
        for index, row in enumerate(rows[:1] if settings.losses else rows):
            if row.line > _TITLE_LINES:
                break
            below = rows[index + 1 : index + 1 + _FIRST_ROWS]
            fits = row.filled > 1 and bool(below) and _aligned(row.cells, below[0].cells) is not None
            named = row.filled > 1 and _names_label(row.cells, settings, first=row.filled > fullest)
            if named or row.filled > fullest:
                split = len(row.cells) > 1 and delimiter != " "
                score = named, fits, split, -rank if fits or split else -len(row.cells), row.filled, -row.line
                candidates.append(((*score, delimiter == ";"), delimiter, row, below))
            # An index has no name, which must not make the first example look fuller than the header.
            fullest = max(fullest, row.filled + (row.filled > 1 and not row.cells[0].strip()))
        if any(score[0] and score[1] for score, *_ in candidates):
            break
    if not candidates:
        raise ValueError(
            f"the first {_TITLE_LINES} lines hold no header: check their quotes"
            if head.strip()
            else "the file is empty"
        )
    _, delimiter, row, below = max(candidates, key=lambda candidate: candidate[0])
    if len(row.cells) > MAX_COLUMNS:
        raise ValueError(f"line {row.line} has more columns than the limit of {MAX_COLUMNS:,}")
    if row.end - row.line > _TITLE_LINES or any("\n" in c and c.count(delimiter) > 1 for c in row.cells):
        if row.cells[-1].endswith("\n") and not below:
            raise ValueError(f"line {row.line} opens a quote that never closes: close it, or delete it")
        raise ValueError(f"in {spanning(row.line, row.end + 1 - row.line)}")
    cells = (below and _aligned(row.cells, below[0].cells)) or row.cells
    names = [cell.strip().replace("\n", " ") for cell in cells]
    names[0] = names[0] or INDEX
    row_names = cells[1:] == row.cells and cells != [*row.cells, ""]
    return Header(row.line, row.end, delimiter, tuple(names), row_names, tuple(each.cells for each in below))


def _rows(head: str, delimiter: str) -> list[_Row]:
    """The first rows that are not blank. Of a very wide table, fewer."""
    reader = csv.reader(_lines(head, delimiter), delimiter=delimiter, skipinitialspace=True)
    rows: list[_Row] = []
    end = size = 0
    with suppress(csv.Error):  # a cell that never ends, which the reader of the rows reports
        for cells in reader:
            line, end, size = end + 1, reader.line_num, size + len(cells)
            filled = sum(map(bool, map(str.strip, cells)))
            if filled and not re.fullmatch(r"sep=.?", cells[0]):
                rows.append(_Row(line, end, cells, filled))
            if end > _TITLE_LINES + _FIRST_ROWS or size > 4 * MAX_COLUMNS:
                break
    return rows


def _lines(head: str, delimiter: str) -> Iterator[str]:
    for _, line in zip(range(1000), io.StringIO(head), strict=False):
        # A line past the limit on columns is cut, with room for delimiters in quotes.
        yield delimiter.join(line.split(delimiter, 4 * MAX_COLUMNS)[: 4 * MAX_COLUMNS])


def _names_label(cells: list[str], settings: Settings, first: bool) -> bool:
    """A usual name such as `y` could be a class, so it counts only in the first row that is this full."""
    if settings.losses:
        return False
    names = set(map(folded, set(cells)))
    return folded(settings.label or "label") in names or (
        first and not settings.label and any(map(is_usual_label, names))
    )


def _aligned(names: list[str], cells: list[str]) -> list[str] | None:
    """A name for each cell of the first row, if the two differ only by trailing delimiters or a row name."""
    if not "".join(names[len(cells) :] + cells[len(names) :]).strip():
        return (names + [""] * len(cells))[: len(cells)]
    return ["", *names] if len(cells) == len(names) + 1 > 2 else None


def spanning(line: int, lines: int) -> str:
    return f"line {line}, a cell spans {lines:,} lines: check that no stray quote has swallowed rows"
