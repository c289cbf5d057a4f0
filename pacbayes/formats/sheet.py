"""A CSV or TSV file as people save it: where its header is, and its cells in blocks."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from pacbayes.formats import text

MAX_CELLS = 10**8
MAX_COLUMNS = 20_000
_DELIMITERS = "\t;,|"
_TITLE_LINES = 50

Progress = Callable[[float], None]


class Sheet:
    """The header is the first row that names the column `label`, or the first of all if that is None."""

    def __init__(self, data: bytes, label: str | None) -> None:
        self._body = text.decode(data).encode()
        self.header_line, self.delimiter, self.names = self._find_header(label)
        width = len(self.names)
        if width > MAX_COLUMNS:
            raise ValueError(f"the table has {width:,} columns, but the limit is {MAX_COLUMNS:,}")
        self._rows_at_most = (self._body.count(b"\n") or self._body.count(b"\r")) + 1 - self.header_line
        if width * (self._rows_at_most - 1) > MAX_CELLS:
            raise ValueError(
                f"the table has about {width * self._rows_at_most:,} cells, but the limit is {MAX_CELLS:,}: "
                "certify fewer rows or fewer classifiers"
            )
        if not any(self._records()):
            raise ValueError(f"there are no rows below the header in line {self.header_line}")
        self._refuse_totals()

    def _refuse_totals(self) -> None:
        last = self._body[-(2**20) :].rstrip(b' \t\r\n,;"').rpartition(b"\n")[2]
        total = re.match(rb"(totals?|sum|mean|average)[\t;,|]", last, re.IGNORECASE)
        if total and self._body.count(b"\n" + total[0]) == 1:
            raise ValueError(
                f"the last line starts with {total[1].decode()!r}, so it is no example: delete it"
            )

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self._body), encoding="utf-8", newline="")

    def _find_header(self, label: str | None) -> tuple[int, str, list[str]]:
        sniffer = csv.Sniffer()
        sniffer.preferred = list(_DELIMITERS)  # a name is likelier to hold a comma than a tab
        rows = []
        for number, line in enumerate(itertools.islice(self._lines(), _TITLE_LINES), 1):
            if _is_blank(line) or line.startswith("sep="):
                continue
            try:
                delimiter = sniffer.sniff(line[:2000], _DELIMITERS).delimiter
            except csv.Error:  # a title, or a table of one column
                delimiter = ";"
            names = [
                name.strip()
                for name in _record(number, csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            ]
            if label is None or (len(names) > 1 and label.strip().casefold() in map(str.casefold, names)):
                return number, delimiter, names
            rows.append((number, names))
        if not rows:
            raise ValueError("the file is empty")
        number, names = max(rows, key=lambda row: sum(name[:1].isalpha() for name in row[1]))
        raise ValueError(
            f"no column is named {label!r}; line {number} has {', '.join(name[:30] for name in names[:6])}"
            f"{', …' * (len(names) > 6)}. Name the column of true classes with --label, or use --losses if "
            "the cells are losses"
        )

    def numbers(self, columns: list[int], kind: str, progress: Progress) -> Iterator[NDArray[Any]]:
        """Blocks of columns × rows, if every cell is a plain number of that NumPy kind; else ArrowInvalid."""
        if not all(self.names[1:]):
            raise pa.ArrowInvalid("a column without a name must be checked for being empty")
        for cells in self._batches(columns, pa.from_numpy_dtype(np.dtype(kind)), progress):
            yield np.from_dlpack(cells).reshape(len(columns), -1)

    def texts(self, progress: Progress) -> Iterator[tuple[Any, NDArray[np.int32]]]:
        """For each block of rows that are not blank: its distinct cells, stripped, as an Arrow array; and
        the index into those of each cell, as columns × rows."""
        try:
            for batch in _one_ahead(self._batches(range(len(self.names)), pa.string(), progress)):
                encoded = batch.dictionary_encode()
                cells = pc.utf8_trim(pc.utf8_trim_whitespace(encoded.dictionary), '"')
                indices: Any = np.from_dlpack(encoded.indices).reshape(len(self.names), -1)
                filled = np.from_dlpack(pc.binary_length(cells)) > 0
                yield cells, indices if filled.all() else indices[:, filled[indices].any(axis=0)]
        except pa.ArrowInvalid as error:
            raise ValueError(self._ragged() or f"the table cannot be read: {error}") from None

    def _batches(self, columns: Iterable[int], kind: Any, progress: Progress) -> Iterator[Any]:
        """Each block's columns, end to end in one Arrow array."""
        wanted, done = list(map(str, columns)), 0
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(self._body),
            pyarrow.csv.ReadOptions(
                column_names=list(map(str, range(len(self.names)))),
                skip_rows=self.header_line,
                block_size=max(2**20, 2000 * len(self.names)),  # so that the cost per column stays small
                use_threads=False,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=b'"' in self._body,  # allowing for them costs a pass
                invalid_row_handler=lambda row: "skip" if _is_blank(row.text) else "error",
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, kind),
                null_values=[],
                check_utf8=False,
                decimal_point="," if self.delimiter == ";" else ".",
            ),
        ):
            if batch.num_rows:
                yield pa.concat_arrays(batch.columns)
            done += batch.num_rows
            progress(min(1, done / max(1, self._rows_at_most)))

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        """The first line and the cells of each row that is not blank. Too slow for reading a whole table."""
        reader = csv.reader(itertools.islice(self._lines(), self.header_line, None), delimiter=self.delimiter)
        while True:
            line = self.header_line + reader.line_num + 1
            cells, last = _record(line, reader), self.header_line + reader.line_num
            if last < line:
                return
            if any(cell.strip() for cell in cells):
                yield line, cells

    def _ragged(self) -> str | None:
        for line, cells in self._records():
            if len(cells) != len(self.names):
                return (
                    f"line {line} has {len(cells)} cell{'s' * (len(cells) > 1)} but the header, line "
                    f"{self.header_line}, has {len(self.names)}. Mend or delete the line that is wrong or is "
                    f"only a title or a note, and put quotes around any cell that holds {self.delimiter!r}"
                )
        return None

    def place(self, row: int, column: int) -> str:
        """Where a cell is, for a person looking at the file."""
        line, _ = next(itertools.islice(self._records(), row, None), ("?", None))
        return f"line {line}, column {self.names[column]!r},"


def _one_ahead(batches: Iterator[Any]) -> Iterator[Any]:
    """Arrow releases the GIL, so the next block can be parsed while the caller works on this one."""
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = worker.submit(next, batches, None)
            yield batch


def _record(line: int, reader: Iterator[list[str]]) -> list[str]:
    try:
        return next(reader, [])
    except csv.Error:
        raise ValueError(f"line {line} starts a cell that never ends: check its quotes") from None


def _is_blank(line: str) -> bool:
    return re.fullmatch(rf'[\s"{_DELIMITERS}]*', line) is not None
