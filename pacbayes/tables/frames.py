"""The cells of a JSON Lines, Excel or Parquet file, which pandas reads."""

import io
import json
import zipfile

import numpy as np
import pandas as pd

from pacbayes.formats.text import decode, too_large
from pacbayes.tables.cells import MAX_CELLS, Cells, Column, check_size
from pacbayes.tables.delimited import read_delimited
from pacbayes.tables.names import listed
from pacbayes.tables.settings import Settings


def _check_unpacked(size: int, rows: int, columns: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise ValueError(f"unpacked, {too_large(max_bytes)}")
    check_size(rows, columns, min(MAX_CELLS, max_bytes))  # as text, a cell takes a byte at least


def _json_lines(data: bytes, _: Settings, max_bytes: int) -> Cells:
    records, lines = [], []
    for line, text in enumerate(io.StringIO(decode(data), newline=None), 1):
        if not text.strip():
            continue
        try:
            record = json.loads(text)
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise ValueError(
                f"line {line} is not a JSON object. JSON Lines has one whole object on each line, and no [ ] "
                "around them. pandas writes it with to_json(orient='records', lines=True)"
            )
        records.append(record)
        lines.append(line)
    _check_unpacked(0, len(records), len(set().union(*records)), max_bytes)
    # As objects, because a missing value would turn a column of long integers into floats.
    return Cells(_columns(pd.DataFrame(records, dtype=object)), np.array(lines))


def _excel(data: bytes, settings: Settings, max_bytes: int) -> Cells:
    size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    _check_unpacked(size, 0, 0, max_bytes)
    with pd.ExcelFile(io.BytesIO(data), engine="openpyxl") as file:
        heights = {sheet.title: sheet.max_row or 0 for sheet in file.book.worksheets}
        for sheet in file.book.worksheets:
            _check_unpacked(size, heights[sheet.title], sheet.max_column or 0, max_bytes)
        sheets = pd.read_excel(file, sheet_name=None, header=None, dtype=object, na_filter=False)
    # Beside a wider sheet, one with a single column holds notes.
    names = [name for name in sheets if sheets[name].shape[1] > 1] or [
        name for name in sheets if sheets[name].size
    ]
    if len(names) != 1:
        cause = f"there are several sheets: {listed(names)}. Save the one with the unseen rows alone"
        raise ValueError(cause if names else "the file is empty")
    # pandas drops empty rows at the end, which may be missing losses.
    sheet = sheets[names[0]]
    sheet = sheet.reindex(range(max(len(sheet), heights[names[0]])), fill_value="")
    # A sheet can have titles and notes, as a CSV file can. With one line for each row, the numbers agree.
    text = sheet.replace("[\r\n]", " ", regex=True).to_csv(sep="\t", header=False, index=False, na_rep="#N/A")
    return read_delimited(text.encode(), settings)._replace(unit="row")


def _parquet(data: bytes, _: Settings, max_bytes: int) -> Cells:
    from pyarrow.parquet import read_metadata

    about = read_metadata(io.BytesIO(data))
    size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    _check_unpacked(size, about.num_rows, about.num_columns, max_bytes)
    # As a dictionary, a long text that is repeated takes its room only once.
    frame = pd.read_parquet(io.BytesIO(data), read_dictionary=about.schema.to_arrow_schema().names)
    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(allow_duplicates=True)
    return Cells(_columns(frame), np.arange(len(frame)) + 1, unit="row")


def _columns(frame: pd.DataFrame, prefix: str = "") -> list[Column]:
    """A nested object gives a column for each of its keys, such as meta.split."""
    columns = []
    for key, cells in frame.items():
        name = f"{prefix}{key}".strip()
        kinds = set(map(type, cells)) if cells.dtype == object else set()
        if dict in kinds:
            nested = [cell if isinstance(cell, dict) else {} for cell in cells]
            columns += _columns(pd.DataFrame(nested, dtype=object), f"{name}.")
        elif cells.dtype == float or kinds == {float}:
            columns.append(Column.of(name, cells.to_numpy(float)))
        else:
            cells = cells.map(str, na_action="ignore") if kinds else cells  # a list has no hash
            columns.append(Column.of(name, cells.astype(object).where(cells.notna(), "null").to_numpy()))
    return columns


READERS = dict.fromkeys([".jsonl", ".ndjson", ".json"], _json_lines) | {".xlsx": _excel, ".parquet": _parquet}


def read_frame(ending: str, data: bytes, settings: Settings, max_bytes: int) -> Cells:
    try:
        cells = READERS[ending](data, settings, max_bytes)
    except ImportError:
        raise ValueError("reading Parquet needs the extra 'parquet': pip install pyarrow") from None
    except Exception as error:  # each library has its own errors for a damaged file
        if type(error) in (ValueError, MemoryError):
            raise
        raise ValueError(f"the file is damaged, or is not of the type {ending}: {error}") from None
    if not cells.lines.size or not cells.columns:
        raise ValueError("the file has no rows")
    return cells
