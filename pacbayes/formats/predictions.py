"""A table of predictions, checked: which columns hold classes, and which rows are examples."""

from collections.abc import Callable
from itertools import compress

import numpy as np
import pandas as pd

from pacbayes.formats.cells import Codes
from pacbayes.formats.classes import UNREAD, numbered, read_codes
from pacbayes.formats.columns import AS_ASKED, NOT_PREDICTIONS, ColumnRoles, counted, is_usual_label, listed
from pacbayes.formats.selection import check_rows
from pacbayes.formats.sheet import Flags, Sheet, spanning
from pacbayes.formats.values import SUMMARY_ROWS, form, is_missing, meaning
from pacbayes.maths.errors import Field, InputError

_PROBABILITIES = (
    "holds probabilities or scores, such as {!r}, not predicted classes. Turn them into classes first: "
    "with (p >= 0.5).astype(int) for two classes, or with argmax for more"
)


class Predictions:
    """`table` is columns × rows of indices into `texts`, with the label first. Flags are for each text."""

    def __init__(self, sheet: Sheet, roles: ColumnRoles) -> None:
        assert roles.label is not None
        self.sheet, self.roles = sheet, roles
        self.columns = [roles.label, *roles.classifiers]
        self.table, self.texts = read_codes(sheet, self.columns)
        self.held = [pd.unique(column) for column in self.table]
        self.values = list(map(meaning, self.texts))
        self.meanings = numbered(self.values)
        declared = {name.strip().casefold() for name in roles.settings.classes}
        self.declared = self._flags(lambda text: text.casefold() in declared)
        self.filled = self._flags(bool)
        self.missing = (self._flags(is_missing) & ~self.declared) | ~self.filled
        self.in_labels = self._among(self.held[0]) & self.filled
        self.is_label = self.in_labels & ~self.missing
        self.is_class = np.isin(self.meanings, self.meanings[self.is_label | self.declared])
        spellings = numbered(text.casefold() for text in self.texts)
        self.miscased = np.isin(spellings, spellings[self.is_label]) & ~self.is_class & ~self.missing

    def checked(self) -> tuple[Codes, dict[int, str]]:
        """Each cell's class, such that a prediction is right where it equals the label; and their names."""
        self._choose_columns()
        check_rows(self.sheet, self.roles, self.table[0])
        self._check_rows()
        self._check_cells()
        classes = self._classes()
        class_names = {int(classes[code]): self.texts[code] for code in np.flatnonzero(self.is_label)}
        class_names[self.texts.index(UNREAD)] = ""  # a missing label
        table: Codes = classes.astype(self.table.dtype)[self.table]
        table[0, self.missing[self.table[0]]] = self.texts.index(UNREAD)  # which no classifier predicts
        unknown = ~np.isin(classes, classes[self.is_label | self.declared]) & ~self.missing
        if names := self._names((table == table[0]).all(axis=1)):
            self.sheet.caution(f"Never wrong: {names}. Check that this is not a copy of the true classes.")
        asked = [c for c, why in self.roles.left_out.items() if why == AS_ASKED][:50]
        asked = [c for c in asked if not NOT_PREDICTIONS.fullmatch(self.roles.folded[c])]
        if any(map(self.roles.starts_with_classes, asked)):
            self.sheet.caution("If you chose among G classifiers on these rows, use δ/G, or keep them all.")
        if names := self._names(self._holds(unknown)):
            line, _, text = self._find(unknown) or (0, "", "")
            self.sheet.caution(
                f"Some predictions of {names} are not among the true classes, such as {text[:40]!r} in line "
                f"{line}. They count as wrong."
            )
        return table, class_names

    def _choose_columns(self) -> None:
        roles, table = self.roles, self.table
        fits = (self.is_class | self.miscased) & ~self.missing
        unknown = ~fits & ~self.missing
        classes, unknowns, filled = self._holds(fits), self._holds(unknown), self._holds(self.filled)
        # A column of nothing but a marker that is also a label may always predict that class.
        classes = np.where(classes + unknowns, classes, self._holds(self.in_labels))
        if classes[0] and not classes[1:].any():
            raise self._no_predictions()
        for index, column in enumerate(self.columns[1:], 1):
            is_chosen = column in roles.chosen
            if not filled[index] and (column in roles.nameless or not is_chosen):
                roles.left_out[column] = "empty"
            elif classes[0] and not classes[index] and not is_chosen:
                roles.left_out[column] = "no value is a class"
            elif self.texts[table[index, -1]] == UNREAD:
                roles.doubts[column] = "has too many different values to be a classifier"
            elif is_chosen or not classes[0]:  # with no labels, the fault is theirs
                continue
            elif unknowns[index] >= classes[0] and (odd := unknown[table[index]]).mean() > 0.5:
                roles.doubts[column] = self._describe(index, self.texts[table[index, odd.argmax()]])
            elif is_usual_label(roles.folded[column]) and (table[index] == table[0]).all():
                roles.doubts[column] = "is a copy of the true classes"
        kept = [index for index, column in enumerate(self.columns) if column not in roles.left_out]
        self.table, self.held = table[kept], [self.held[index] for index in kept]
        self.columns = [self.columns[index] for index in kept]

    def _holds_probabilities(self, index: int) -> bool:
        values = [self.values[code] for code in self.held[index][:100] if not self.missing[code]]
        return bool(values) and all(value in ("0", "1") or value.startswith("0.") for value in values)

    def _describe(self, index: int, text: str) -> str:
        """Why a column with values like `text` is not taken for predictions."""
        if self._holds_probabilities(index) and form(meaning(text)) == "fraction":
            return _PROBABILITIES.format(text[:40])
        return f"has values that are not classes of {self._name(0)!r}, such as {text[:40]!r}"

    def _no_predictions(self) -> InputError:
        label, cause = self._name(0), "no column holds predicted classes. "
        for index in range(1, len(self.columns)):
            if self._holds_probabilities(index) and self.held[index].size > self.held[0].size:
                text = self.texts[self.table[index, 0]]
                return InputError(cause, f"Column {self._name(index)!r} {_PROBABILITIES.format(text[:40])}")
        index = min(range(1, len(self.columns)), key=lambda index: self.held[index].size)
        ours, theirs = (self.texts[self.table[each, 0]][:40] for each in (0, index))
        advice = "If the other columns are features, add a column with each model's predictions"
        if self.held[index].size <= self.held[0].size:
            advice = f"If these are predictions, write the classes in the same way. {advice}"
        return InputError(
            cause,
            f"Column {label!r} has {ours!r} where {self._name(index)!r} has {theirs!r}. {advice}. If "
            f"{label!r} does not hold the true classes, change ",
            Field("label"),
        )

    def _check_rows(self) -> None:
        delimiter, least = self.sheet.header.delimiter, len(self.sheet.header.names) - 1
        if found := self._find(self._flags(lambda text: "\n" in text and text.count(delimiter) >= least)):
            raise ValueError("in " + spanning(found[0], found[2].count("\n") + 1))
        if self.missing[self.held[0]].any():
            keep = ~np.all(self.missing[self.table], axis=0)
            advice = _if_real(self.texts[self.table[0, keep.argmin()]])
            if not keep.any():
                raise InputError("every row holds only missing values", *advice)
            if (lost := self.sheet.lines[~keep]).size:
                rows = f"{counted(lost.size, 'row')}, from line {lost[0]},"
                self.sheet.caution(f"Left out {rows} with only missing values", *advice, ".")
            self.sheet.keep(keep)
            self.table = self.table.compress(keep, axis=1)
        self._check_summary_rows()

    def _check_summary_rows(self) -> None:
        """Refuse totals, means, units and repeated headers.

        Such a row has an unusual label, and most of its other cells are not classes. In the middle of the
        table, a rare class could look the same, so there a cell's form must differ too: a word among
        numbers, say, or a fraction among whole numbers.
        """
        labels = self.table[0]
        counts = np.bincount(labels, minlength=len(self.texts))
        forms = numbered(map(form, self.values))
        is_fraction = np.array([form(value) == "fraction" for value in self.values])
        few_fractions = is_fraction & (counts[is_fraction].sum() <= SUMMARY_ROWS)  # a mean can equal a median
        usual_forms = forms[self.is_label & (counts > 1) & ~few_fractions]
        odd_form = ~np.isin(forms, usual_forms if usual_forms.size else forms)
        predicted = np.isin(self.meanings, self.meanings[np.concatenate(self.held[1:])])
        odd_label = (odd_form & (counts > 0)) | (self._flags(self._name(0).__eq__) & ~predicted)
        odd_label[labels[[0, -1]]] |= counts[labels[[0, -1]]] == 1
        suspect = (odd_label | ~predicted) & self.is_label & ~self.declared
        (rows,) = np.nonzero(suspect.take(labels)) if suspect.any() else (np.arange(0),)
        cells = self.table[1:, rows]
        is_odd = np.where(odd_label[labels[rows]], (odd_form | ~self.is_class)[cells], odd_form[cells])
        if (summaries := rows[is_odd.mean(axis=0) > 0.5]).size and labels.size > 1:
            line, text = self.sheet.lines[summaries[0]], self.texts[labels[summaries[0]]][:40]
            if text == self._name(0):
                raise ValueError(f"line {line} repeats the header. Delete it, and any rows that are repeated")
            cause = f"line {line} is not an example: its label is {text!r}, and its cells are not classes"
            raise InputError(f"{cause}. Delete it, and any other summary rows", *_if_real(text))
        for row in rows[odd_label[labels[rows]] & (counts[labels[rows]] == 1)][:3]:
            line, text = self.sheet.lines[row], self.texts[labels[row]][:40]
            self.sheet.caution(f"Only line {line} has the label {text!r}. If it is a summary, delete it.")

    def _check_cells(self) -> None:
        may_be_real = self.in_labels & self._among(np.concatenate(self.held[1:]))
        if found := self._find(self.missing & ~may_be_real):
            _, place, text = found
            cause = f"holds {text!r}, which marks a missing value" if text else "is empty"
            raise InputError(f"{place} {cause}. Fill it in, or delete the row", *_if_real(text))
        if found := self._find(self.miscased):
            _, place, text = found
            labels = compress(self.texts, self.is_label)
            other = next(each for each in labels if each.casefold() == text.casefold())
            raise ValueError(f"{place} holds {text!r}, but the true classes have {other!r}. Use one spelling")
        if found := self._find(self.missing):
            _, place, text = found
            self.sheet.caution(f"In {place} the missing value {text!r} counts as wrong", *_if_real(text), ".")

    def _classes(self) -> Codes:
        """Each text's class. Two spellings of one meaning are one class only if no column holds both."""
        meanings = self.meanings
        pairs: dict[int, str] = {}
        shared = np.bincount(meanings)[meanings] > 1
        for index in np.flatnonzero(self._holds(shared) > 1):
            seen: dict[int, int] = {}
            for code in self.held[index][shared[self.held[index]]]:
                if (other := seen.setdefault(meanings[code], code)) != code:
                    pairs.setdefault(meanings[code], f"{self.texts[other]!r} and {self.texts[code]!r}")
        if pairs:
            self.sheet.caution(
                f"One column holds both {next(iter(pairs.values()))}, so they count as different classes. "
                "If they are one class, write it in one way."
            )
        return np.where(np.isin(meanings, list(pairs)), np.arange(meanings.size), meanings)

    def _names(self, flagged: Codes) -> str:
        """Of the classifiers among the flagged columns."""
        return listed(self._name(index + 1) for index in np.flatnonzero(flagged[1:]))

    def _name(self, index: int | np.intp) -> str:
        return self.roles.names[self.columns[index]]

    def _flags(self, test: Callable[[str], object]) -> Flags:
        return np.fromiter(map(bool, map(test, self.texts)), bool)

    def _among(self, codes: Codes) -> Flags:
        return np.bincount(codes, minlength=len(self.texts)) > 0

    def _holds(self, flags: Flags) -> Codes:
        """How many of the flagged texts each column holds."""
        return np.array([np.count_nonzero(flags.take(codes)) for codes in self.held])

    def _find(self, flags: Flags) -> tuple[int, str, str] | None:
        """The line, the place and the text of the first cell that is flagged."""
        if not flags[np.concatenate(self.held)].any() or not (cells := flags[self.table]).any():
            return None
        row = cells.any(axis=0).argmax()
        index, line = cells[:, row].argmax(), self.sheet.lines[row]
        return line, f"line {line}, column {self._name(index)!r},", self.texts[self.table[index, row]]


def _if_real(text: str) -> tuple[str, ...]:
    return (f". If {text!r} is a real class, name it with ", Field("class")) if text else ()
