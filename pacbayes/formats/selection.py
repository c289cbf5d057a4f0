"""Which rows count: `where`, and the left-out columns which show that the rows are not one test set."""

import re
import unicodedata
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pacbayes.formats import columns
from pacbayes.formats.cells import Codes
from pacbayes.formats.columns import ColumnRoles, listed
from pacbayes.formats.settings import Fix, Refusal
from pacbayes.formats.sheet import Sheet
from pacbayes.formats.values import form, meaning
from pacbayes.maths.errors import Field, InputError, Message, field_error

_MAX_CHECKED = 20  # columns, because their cells are held in memory
_FEW = 20  # values; a column with more may name examples
_TRAINING = re.compile(r"(train(ing)?|trn|tr|fit)([ _.-]?(set|data|\d+))?", re.IGNORECASE)
_TEST = re.compile(r"(test(ing)?|tst|te|h[eo]ld[ _-]?out)([ _.-]?(set|data|\d+))?", re.IGNORECASE)
_VALIDATION = re.compile(r"(e?val|valid|validation|dev)([ _.-]?(set|data|\d+))?", re.IGNORECASE)
_PARTS = _TRAINING, _TEST, _VALIDATION
_MODEL = re.compile(
    r"(mod[eè]l+[eo]?|classifier|clf|algo(rithm)?|method|estimator|learner|arch(itecture)?|variable)"
    r"([ _.-]?(name|id|type|version))?"
)
_ID = re.compile(  # an id, but not that of a class
    r"(?!(?i:class|label|target|categ|pred|true))"
    r"(.*[a-z]I[dD]|(?i:(.*[ _.-])?(id|uu?id|file(name)?|path)|image|patient|subject))"
)
_WORDS = ("count", "mean", "std", "min", "max", "median", "average", "sum", "total", "accuracy", "freq")
_SUMMARIES = [text for word in _WORDS for text in (word, word.title(), word.upper())]


class _Problem(NamedTuple):
    """What a column says about the rows, and the conditions that would each keep the right ones."""

    cause: str
    advice: Message = ()  # without any, it is only a caution
    conditions: tuple[tuple[int, str], ...] = ()


def _read(sheet: Sheet, positions: list[int]) -> pd.DataFrame:
    """The text of some columns, with each row's line as its index."""
    reader, parts = sheet.from_the_top(), []
    while reader.has_more():
        codes, texts = reader.read_some(positions)
        parts.append(np.array(texts, object)[codes])
    return pd.DataFrame(np.concatenate(parts), reader.lines, positions, dtype=object)


def _letters(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip(". ")


def select_rows(sheet: Sheet, roles: ColumnRoles) -> None:
    """From now on, the sheet gives only the rows that match every condition of `where`."""
    table, matches = _read(sheet, list(dict(roles.where))), []
    for column, value in roles.where:
        matches.append(table[column].isin([unicodedata.normalize(way, value) for way in ("NFC", "NFD")]))
        others = table[column][~matches[-1]].unique()[:_FEW]
        if near := [each for each in others if _letters(each) == _letters(value)]:
            sheet.caution(f"The rows with {near[0]!r} are left out, because it is not exactly {value!r}.")
        if not matches[-1].any():
            cause = f"asks for {value!r} in column {roles.names[column]!r}, but no row has that value"
            raise field_error("where", f"{cause}. It has {listed(map(repr, table[column].unique()[:6]))}")
    sheet.selected = np.logical_and.reduce(matches)
    if not sheet.selected.any():
        raise InputError("no row matches all the conditions of ", Field("where"), ". Remove one of them")


def check_rows(sheet: Sheet, roles: ColumnRoles, labels: Codes | None = None) -> None:
    """Refuse a left-out column that changes what the rows mean, and then any doubtful column.

    In this order, the advice to leave a column out never hides such a meaning. A column that the user
    has named gets a caution instead.
    """
    if positions := _columns_to_check(roles):
        table = _read(sheet, positions).assign(label=0 if labels is None else labels)
        for column, problem in _problems(table, roles).items():
            if problem.advice and column not in roles.ignored and column not in dict(roles.where):
                raise _refusal(table, roles, column, problem)
            sheet.caution(f"Column {roles.names[column]!r} {problem.cause}.")
    roles.settled()


def _columns_to_check(roles: ColumnRoles) -> list[int]:
    """Those that are not used, with telling names first; but no scores, and no other classifiers."""
    found = {}
    for column, name in enumerate(roles.folded):
        is_known = bool(columns.NOT_PREDICTIONS.fullmatch(name))
        by_wildcard = is_known and column in roles.chosen and roles.settings.classifiers == ("*",)
        if column == roles.label or not (column in roles.left_out or column in roles.doubts or by_wildcard):
            continue
        cells = roles.header.first_cells(column)
        if is_known or _ID.fullmatch(roles.names[column]):
            found[column] = 0
        elif roles.left_out.get(column) == columns.AS_ASKED and roles.starts_with_classes(column):
            continue
        elif any(cells) and not any(form(meaning(cell)) == "fraction" for cell in cells[:8]):
            found[column] = 1 if _MODEL.fullmatch(name) else 2
    return sorted(found, key=found.__getitem__)[:_MAX_CHECKED]


def _problems(table: pd.DataFrame, roles: ColumnRoles) -> dict[int, _Problem]:
    """At most one for each column, and the most basic first."""
    found: dict[int, _Problem] = {}
    for check in _split, _models, _repeats:
        for column in table.columns.drop("label"):
            if column not in found and (problem := check(table, roles, column)):
                found[column] = problem
    return found


def _refusal(table: pd.DataFrame, roles: ColumnRoles, column: int, problem: _Problem) -> Refusal:
    name, fixes = roles.names[column], []
    for other, value in problem.conditions[:6]:
        remaining = _problems(table[table[other] == value], roles)
        harmless = [each for each in roles.doubtful if each != other and each not in remaining]
        condition = f"{roles.names[other]}={value}"
        settings = replace(roles.ignoring(harmless), where=(*roles.settings.where, condition))
        fixes.append(Fix(f"Use only the rows with {condition}", settings))
    return Refusal(f"column {name!r} {problem.cause}. ", *problem.advice, columns=(name,), fixes=tuple(fixes))


def _split(table: pd.DataFrame, roles: ColumnRoles, column: int) -> _Problem | None:
    name, values = roles.folded[column], list(table[column].unique()[:_FEW])
    training, test, validation = ([*filter(kind.fullmatch, values)] for kind in _PARTS)
    is_split = columns.SPLIT.fullmatch(name) or (training and (test or validation) and len(values) < 6)
    if not is_split and training != values:
        return None
    if name.endswith(("train", "training", "test")):  # a flag, such as is_train
        yes = [value for value in values if meaning(value).lower() in ("1", "yes")]
        no = [value for value in values if meaning(value).lower() in ("0", "no")]
        training, test = (no, yes) if name.endswith("test") else (training + yes, test + no)
    advice = "Choose the held-out rows with ", Field("where")
    if training:
        cause = f"marks training rows with {training[0]!r}. On those, the bound is too low"
        return _Problem(cause, advice, tuple((column, value) for value in test or validation))
    cause = f"has several parts: {listed(values)}. The bound is too low if one trained or tuned a model"
    return _Problem(cause, advice if len(test + validation) < len(values) else ()) if values[1:] else None


def _models(table: pd.DataFrame, roles: ColumnRoles, column: int) -> _Problem | None:
    name, values = roles.folded[column], list(table[column].unique()[:_FEW])
    if values[1:] and columns.FOLD.fullmatch(name):
        return _Problem("has several folds. If each fold had its own model, the bound holds for none of them")
    if not values[1:] or not (_MODEL.fullmatch(name) or columns.RUN.fullmatch(name)):
        return None
    cause = f"names several models, such as {values[0]!r} and {values[1]!r}. Their rows are not one test set"
    advice = "To pick the best, give each model its own column. If you chose one earlier, use "
    return _Problem(cause, (advice, Field("where")), tuple((column, value) for value in values))


def _repeats(table: pd.DataFrame, roles: ColumnRoles, column: int) -> _Problem | None:
    """An example that has several rows. Raises a ValueError for a row that is named like a summary."""
    ids, is_index = table[column], roles.left_out.get(column) == columns.ROW_NAMES
    is_id = columns.ID.fullmatch(roles.folded[column]) or _ID.fullmatch(roles.names[column])
    if (is_id or is_index) and len(summaries := ids[ids.isin(_SUMMARIES)]):
        cause = f"line {summaries.index[0]} is a summary, not an example: it is named {summaries.iloc[0]!r}"
        raise ValueError(f"{cause}. Delete it, and any other summary rows")
    if ids.is_unique or len(counts := ids[ids != ""].value_counts(sort=False)) < 2 or counts.max() == 1:
        return None
    # With no telling name, it names examples if it has many values, equally often, and each has one label.
    is_even = counts.min() == counts.max() < len(counts) > max(table["label"].nunique(), _FEW)
    if not is_id and not ((is_index or is_even) and table.groupby(column)["label"].nunique().max() == 1):
        return None
    rows = table[ids == (counts > 1).idxmax()]
    copies = [  # of the test set, each marked by one value of another column
        (other, value)
        for other in table.columns.drop("label")
        if table[other].nunique() == rows[other].nunique() == len(rows) <= _FEW
        for value in rows[other]
        if ids[table[other] == value].is_unique
    ]
    cause = f"has the same value in lines {rows.index[0]} and {rows.index[1]}. If one example counts twice"
    advice = "Keep one row for each example. Only if all rows are independent, leave it out with "
    return _Problem(f"{cause}, the bound is too low", (advice, Field("ignore")), tuple(copies))
