"""Which rows count: `where`, and the left-out columns which show that the rows are not one test set."""

import re
import unicodedata
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pacbayes.formats import columns
from pacbayes.formats.cells import Codes
from pacbayes.formats.columns import ColumnRoles, listed
from pacbayes.formats.settings import Fix, Refusal
from pacbayes.formats.sheet import Flags, Sheet
from pacbayes.formats.values import form, meaning
from pacbayes.maths.errors import Field, InputError

_MAX_CHECKED = 20  # columns, because each costs 8 bytes a row
_FEW = 20  # values
_TRAINING = re.compile(r"(train(ing)?|trn|tr|fit)([ _.-]?(set|data|\d+))?", re.IGNORECASE)
_TEST = re.compile(r"(test(ing)?|tst|te|h[eo]ld[ _-]?out)([ _.-]?(set|data|\d+))?", re.IGNORECASE)
_VALIDATION = re.compile(r"(e?val|valid|validation|dev)([ _.-]?(set|data|\d+))?", re.IGNORECASE)
_MODEL = re.compile(
    r"(mod[eè]l+[eo]?|classifier|clf|algo(rithm)?|method|estimator|learner|arch(itecture)?|variable)"
    r"([ _.-]?(name|id|type|version))?"
)
_ID = re.compile(  # an id, but not that of a class
    r"(?!(?i:class|label|target|categ|pred|true))"
    r"(.*[a-z]I[dD]|(?i:(.*[ _.-])?(id|uu?id|file(name)?|path)|image|patient|subject))"
)
_SUMMARIES = ("count", "mean", "std", "min", "max", "median", "average", "sum", "total", "accuracy", "freq")


class _Values(NamedTuple):
    """A column. It may hold millions of ids, so each cell is kept as a hash."""

    keys: Codes
    texts: dict[int, str]  # of at least the first few different keys

    def first(self) -> list[str]:
        """The different values in their order: all of them, or else one more than `_FEW`."""
        import pandas as pd  # slow to import, and most commands read no table

        return [self.texts[key] for key in pd.unique(self.keys)[: _FEW + 1]]

    def equal(self, text: str) -> Flags:
        return np.isin(self.keys, [hash(unicodedata.normalize(way, text)) for way in ("NFC", "NFD")])


def _read(sheet: Sheet, positions: list[int]) -> dict[int, _Values]:
    import pandas as pd

    parts, names = [], {}
    while sheet.has_more():
        codes, texts = sheet.read_some(positions)
        keys = np.fromiter(map(hash, texts), np.int64, len(texts))
        parts.append(keys[codes])
        names |= {keys[code]: texts[code] for column in codes.T for code in pd.unique(column)[: _FEW + 1]}
    return {c: _Values(keys, names) for c, keys in zip(positions, np.concatenate(parts).T, strict=True)}


def select_rows(sheet: Sheet, roles: ColumnRoles) -> None:
    """From now on, the sheet gives only the rows that match every condition of `where`."""
    table = _read(sheet.from_the_top(), list(dict(roles.where)))
    matches = [table[column].equal(value) for column, value in roles.where]
    for (column, value), match in zip(roles.where, matches, strict=True):
        if not match.any():
            values = listed(map(repr, table[column].first()[:6]))
            cause = f" asks for {value!r} in column {roles.names[column]!r}, but no row has that value"
            raise InputError(Field("where"), f"{cause}. Its first values are {values}")
    sheet.selected = np.logical_and.reduce(matches)
    if not sheet.selected.any():
        raise InputError("no row matches all the conditions of ", Field("where"), ". Remove one of them")


class _Problem(NamedTuple):
    """What a column says about the rows, and the conditions that would each keep the right ones."""

    cause: str
    advice: tuple[str, ...]
    conditions: tuple[tuple[int, str], ...] = ()
    refuse: bool = True


def check_rows(sheet: Sheet, roles: ColumnRoles, labels: Codes | None = None) -> None:
    """Refuse a left-out column that changes what the rows mean, and then any doubtful column.

    In this order, the advice to leave a column out never hides such a meaning. A column that the user
    has named gets a caution instead.
    """
    if positions := _columns_to_check(roles):
        reader = sheet.from_the_top()
        rows = _Rows(roles, _read(reader, positions), reader.lines, labels)
        rows.check_summaries()
        for column, problem in rows.problems().items():
            if problem.refuse and column not in roles.ignored and column not in dict(roles.where):
                raise rows.refusal(column, problem)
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


class _Rows(NamedTuple):
    roles: ColumnRoles
    table: dict[int, _Values]
    lines: Codes
    labels: Codes | None

    def problems(self) -> dict[int, _Problem]:
        """At most one for each column, and the most basic first."""
        found: dict[int, _Problem] = {}
        for check in self._split, self._models, self._repeats:
            for column in self.table:
                if column not in found and (problem := check(column)):
                    found[column] = problem
        return found

    def refusal(self, column: int, problem: _Problem) -> Refusal:
        name, fixes = self.roles.names[column], []
        for other, value in problem.conditions[:6]:
            problems = self._only(self.table[other].equal(value)).problems()
            harmless = [c for c in self.roles.doubtful if c != other and c not in problems]
            condition = f"{self.roles.names[other]}={value}"
            settings = replace(self.roles.ignoring(harmless), where=(*self.roles.settings.where, condition))
            fixes.append(Fix(f"Use only the rows with {condition}", settings))
        return Refusal(
            f"column {name!r} {problem.cause}. ", *problem.advice, columns=(name,), fixes=tuple(fixes)
        )

    def _only(self, rows: Flags) -> "_Rows":
        table = {column: each._replace(keys=each.keys[rows]) for column, each in self.table.items()}
        return _Rows(self.roles, table, self.lines[rows], None if self.labels is None else self.labels[rows])

    def _is_id(self, column: int) -> bool:
        return bool(
            columns.ID.fullmatch(self.roles.folded[column]) or _ID.fullmatch(self.roles.names[column])
        )

    def check_summaries(self) -> None:
        words = {hash(text): text for word in _SUMMARIES for text in (word, word.title(), word.upper())}
        for column, (keys, _) in self.table.items():
            if self._is_id(column) or self.roles.left_out.get(column) == columns.ROW_NAMES:
                (rows,) = np.nonzero(np.isin(keys, list(words)))
                if rows.size:
                    raise ValueError(
                        f"line {self.lines[rows[0]]} is a summary, not an example: it is named "
                        f"{words[keys[rows[0]]]!r}. Delete it, and any other summary rows"
                    )

    def _split(self, column: int) -> _Problem | None:
        name, values = self.roles.folded[column], self.table[column].first()
        training, test, validation = (
            list(filter(kind.fullmatch, values)) for kind in (_TRAINING, _TEST, _VALIDATION)
        )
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
        if len(values) == 1:
            return None
        cause = f"has several parts: {listed(values)}. The bound is too low if one trained or tuned a model"
        return _Problem(cause, advice, refuse=len(test + validation) < len(values))

    def _models(self, column: int) -> _Problem | None:
        name, values = self.roles.folded[column], self.table[column].first()
        if len(values) == 1:
            return None
        if columns.FOLD.fullmatch(name):
            cause = "has several folds. If each fold had its own model, the bound holds for none of them"
            return _Problem(cause, (), refuse=False)
        if not (_MODEL.fullmatch(name) or columns.RUN.fullmatch(name)):
            return None
        return _Problem(
            f"names several models, such as {values[0]!r} and {values[1]!r}. Their rows are not one test set",
            (
                "To pick the best, give each model its own column. If you chose one earlier, use ",
                Field("where"),
            ),
            tuple((column, value) for value in values),
        )

    def _repeats(self, column: int) -> _Problem | None:
        keys = self.table[column].keys
        ordered = np.sort(keys[keys != hash("")])
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if not repeated.size or ordered[0] == ordered[-1]:  # one value for all rows names no example
            return None
        if not self._is_id(column) and not self._looks_like_ids(column):
            return None
        rows = np.flatnonzero(keys == keys[np.isin(keys, repeated).argmax()])
        copies = [  # of the test set, each marked by one value of another column
            (other, value)
            for other, each in self.table.items()
            if len(values := each.first()) == np.unique(each.keys[rows]).size == rows.size
            for value in values
            if np.unique(keys[each.equal(value)], return_counts=True)[1].max() == 1
        ]
        return _Problem(
            f"has the same value in lines {self.lines[rows[0]]} and {self.lines[rows[1]]}. If one example "
            "counts several times, the bound is too low",
            (
                "Keep one row for each example. Only if all rows are independent, leave it out with ",
                Field("ignore"),
            ),
            tuple(copies),
        )

    def _looks_like_ids(self, column: int) -> bool:
        """Whether a column with repeats names examples, though its name does not say so."""
        _, first, codes, counts = np.unique(self.table[column].keys, True, True, True)
        if self.labels is not None and (self.labels != self.labels[first][codes]).any():
            return False  # a copy of an example has the same label
        if self.roles.left_out.get(column) == columns.ROW_NAMES:
            return True
        classes = 0 if self.labels is None else np.unique(self.labels).size
        return bool(counts.min() == counts.max() < counts.size > max(classes, _FEW))
