"""A table of predictions, checked: which columns hold classes, and which rows are examples."""

from collections.abc import Callable

import numpy as np

from pacbayes.formats.cells import Codes
from pacbayes.formats.classes import NUMBER, UNREAD, meaning, numbered, read_codes
from pacbayes.formats.columns import Choice, is_usual_label, listed
from pacbayes.formats.sheet import MISSING, Flags, Sheet, spanning
from pacbayes.maths.errors import Field, InputError, Message


class Predictions:
    """`table` is columns × rows of indices into `texts`, with the label first. Flags are for each text."""

    def __init__(self, sheet: Sheet, choice: Choice, real: tuple[str, ...]) -> None:
        import pandas as pd  # slow to import, and most commands read no table

        assert choice.label is not None
        self.sheet, self.choice = sheet, choice
        self.columns = [choice.label, *choice.classifiers]
        self.table, self.texts = read_codes(sheet, self.columns)
        self.held = [pd.unique(column) for column in self.table]
        self.meanings = numbered(map(meaning, self.texts))
        declared = {name.strip().casefold() for name in real}
        self.declared = self._flags(lambda text: text.casefold() in declared)
        self.filled = self._flags(bool)
        self.missing = (self._flags(MISSING.fullmatch) & ~self.declared) | ~self.filled
        self.in_labels = self._among(self.held[0]) & self.filled
        self.is_label = self.in_labels & ~self.missing
        self.is_class = np.isin(self.meanings, self.meanings[self.is_label | self.declared])
        spellings = numbered(text.casefold() for text in self.texts)
        self.miscased = np.isin(spellings, spellings[self.is_label]) & ~self.is_class & ~self.missing

    def checked(self) -> Codes:
        """Each cell's class, such that a prediction is right where it equals the label."""
        self._choose_columns()
        self._check_rows()
        self._check_cells()
        classes = self._classes()
        table: Codes = classes.astype(self.table.dtype)[self.table]
        table[0, self.missing[self.table[0]]] = self.texts.index(UNREAD)  # which no classifier predicts
        strange = ~np.isin(classes, classes[self.is_label | self.declared]) & ~self.missing
        for caution, flagged in {
            "Never wrong, so check for a copy of the true classes": (table == table[0]).all(axis=1),
            "Predicts a class that no row has, so check that classes are written one way": self._holds(
                strange
            ),
        }.items():
            if names := listed(self._name(index + 1) for index in np.flatnonzero(flagged[1:])):
                self.sheet.cautions.append(Message(f"{caution}: {names}"))
        return table

    def _choose_columns(self) -> None:
        choice, table = self.choice, self.table
        fits = (self.is_class | self.miscased) & ~self.missing
        strange = ~fits & ~self.missing
        classes, strangers, filled = self._holds(fits), self._holds(strange), self._holds(self.filled)
        # A column of nothing but a marker that is also a label may always predict that class.
        classes = np.where(classes + strangers, classes, self._holds(self.in_labels))
        if classes[0] and not classes[1:].any():
            raise InputError(
                f"no prediction is a class of column {self._name(0)!r}, which has "
                f"{self.texts[table[0, 0]][:40]!r} where they have {self.texts[table[1, 0]][:40]!r}: "
                "write the classes one way, or check ",
                Field("label"),
            )
        for index, column in enumerate(self.columns[1:], 1):
            if not filled[index] and (column in choice.nameless or not choice.explicit):
                choice.left_out[column] = "empty"
            elif classes[0] and not classes[index] and not choice.explicit:
                choice.left_out[column] = "no value is a class"
            elif self.texts[table[index, -1]] == UNREAD:
                choice.doubts[column] = "has too many different values to be a classifier"
            elif choice.explicit or not classes[0]:  # with no labels, the fault is theirs
                continue
            elif strangers[index] >= classes[0] and (odd := strange[table[index]]).mean() > 0.5:
                like = self.texts[table[index, odd.argmax()]][:40]
                choice.doubts[column] = (
                    f"is no classifier, as most of its values, like {like!r}, are no class"
                )
            elif is_usual_label(choice.folded[column]) and (table[index] == table[0]).all():
                choice.doubts[column] = "is a copy of the true classes"
        kept = [index for index, column in enumerate(self.columns) if column not in choice.left_out]
        self.table, self.held = table[kept], [self.held[index] for index in kept]
        self.columns = [self.columns[index] for index in kept]
        choice.settled()

    def _check_rows(self) -> None:
        delimiter, least = self.sheet.header.delimiter, len(self.sheet.header.names) - 1
        if found := self._find(self._flags(lambda text: "\n" in text and text.count(delimiter) >= least)):
            raise ValueError("in " + spanning(found[0], found[2].count("\n") + 1))
        if self.missing[self.held[0]].any():
            keep = ~np.all(self.missing[self.table], axis=0)
            self.sheet.keep(keep, *_if_real(self.texts[self.table[0, keep.argmin()]]))
            self.table = self.table.compress(keep, axis=1)
        if found := self._find(self.is_label & ~self.declared & self._flags(self._name(0).__eq__)):
            raise ValueError(
                f"{found[1]} holds {found[2]!r}, so it repeats the header: delete it, and check that the "
                "rows are not repeated too"
            )
        for row in sorted({0, self.table.shape[1] - 1}):
            self._check_outer_row(row)

    def _check_outer_row(self, row: int) -> None:
        """Totals stand below a table, and units above it. Either has a label of its own."""
        label = self.table[0, row]
        if self.missing[label] or self.declared[label] or np.count_nonzero(self.table[0] == label) > 1:
            return
        line, text = self.sheet.lines[row], self.texts[label][:40]
        is_class = self.is_class.copy()
        if [code for code in np.flatnonzero(self.is_label) if not NUMBER.fullmatch(self.texts[code])] == [
            label
        ]:
            is_class[label] = np.count_nonzero(self.is_label) < 3  # a word among numbers, such as a unit
        if is_class[self.table[1:, row]].mean() < 0.5 and self.table.shape[1] > 1:
            raise InputError(
                f"line {line} is no example: no other row has the label {text!r}, and its other cells are "
                "no class either. Delete it",
                *_if_real(text),
            )
        self.sheet.cautions.append(
            Message(f"Line {line} alone has the label {text!r}: delete it if it holds totals or units.")
        )

    def _check_cells(self) -> None:
        may_be_real = self.in_labels & self._among(np.concatenate(self.held[1:]))
        if found := self._find(self.missing & ~may_be_real):
            _, place, text = found
            cause = f"holds {text!r}, which marks a missing value" if text else "is empty"
            raise InputError(f"{place} {cause}: fill it in, or delete the row", *_if_real(text))
        if found := self._find(self.miscased):
            _, place, text = found
            twin = self.texts[
                (self.is_label & self._flags(lambda t: t.casefold() == text.casefold())).argmax()
            ]
            raise ValueError(
                f"{place} holds {text!r}, but the true classes have {twin!r}: spell each one way"
            )
        if found := self._find(self.missing):
            _, place, text = found
            said = f"A missing value never counts as right, and {place} holds {text!r}"
            self.sheet.cautions.append(Message(said, *_if_real(text), "."))

    def _classes(self) -> Codes:
        """Each text's class. Two spellings of one meaning are one class only if no column holds both."""
        meanings = self.meanings
        twins: dict[int, str] = {}
        shared = np.bincount(meanings)[meanings] > 1
        for index in np.flatnonzero(self._holds(shared) > 1):
            seen: dict[int, int] = {}
            for code in self.held[index][shared[self.held[index]]]:
                if (other := seen.setdefault(meanings[code], code)) != code:
                    twins.setdefault(meanings[code], f"{self.texts[other]!r} and {self.texts[code]!r}")
        if twins:
            said = f"One column holds both {next(iter(twins.values()))}, so they count as different classes."
            self.sheet.cautions.append(Message(f"{said} If they are the same, write it one way."))
        return np.where(np.isin(meanings, list(twins)), np.arange(meanings.size), meanings)

    def _name(self, index: int | np.intp) -> str:
        return self.choice.names[self.columns[index]]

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
