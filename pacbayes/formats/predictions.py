"""A table of predictions, checked: which columns hold classes, and which rows are examples."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pacbayes.formats.cells import MISSING, first
from pacbayes.formats.classes import UNREAD, Codes, classes_of, held, is_number, meaning, numbered, read_codes
from pacbayes.formats.columns import Choice, is_usual_label, listed
from pacbayes.formats.header import spanning
from pacbayes.formats.sheet import Progress, Sheet
from pacbayes.maths.errors import Field, InputError, Message

Flags = NDArray[np.bool_]


class Predictions:
    """`table` is columns × rows of codes, with the label first. Flags such as `missing` are by code."""

    def __init__(self, sheet: Sheet, choice: Choice, real: tuple[str, ...], progress: Progress) -> None:
        assert choice.label is not None
        self.sheet, self.choice = sheet, choice
        self.columns = [choice.label, *choice.classifiers]
        self.table, self.texts = read_codes(sheet, choice, self.columns, progress)
        self.holder, self.held = held(self.table, len(self.texts))
        self.meanings = numbered(map(meaning, self.texts))
        declared = {name.strip().casefold() for name in real}
        self.declared = self._flags(lambda text: text.casefold() in declared)
        self.empty = self._flags(lambda text: not text)
        self.missing = (self._flags(MISSING.fullmatch) & ~self.declared) | self.empty
        self.is_label = self._any(self.held[self.holder == 0]) & ~self.missing
        self.is_class = np.isin(self.meanings, self.meanings[self.is_label | self.declared])
        spellings = numbered(text.casefold() for text in self.texts)
        self.miscased = np.isin(spellings, spellings[self.is_label]) & ~self.is_class & ~self.missing

    def checked(self) -> Codes:
        """Each cell's class, such that a prediction is right where it equals the label."""
        self._choose_columns()
        self._refuse_swallowed_rows()
        self.choice.settled()
        both = self._any(self.held[self.holder == 0]) & self._any(self.held[self.holder > 0]) & ~self.empty
        self._leave_out_missing_rows()
        self._check_cells(both)
        classes, cautions = classes_of(self.texts, self.meanings, self.holder, self.held)
        table = self.table
        if (classes != np.arange(classes.size)).any():
            table = classes.astype(table.dtype)[table]
        table[0, self.missing[self.table[0]]] = self.texts.index(UNREAD)  # which no classifier predicts
        strange = ~np.isin(classes, classes[self.is_label | self.declared]) & ~self.missing
        for caution, flagged in (
            ("Never wrong, so check for a copy of the true classes", (table == table[0]).all(axis=1)),
            (
                "Predicts a class that no row has, so check that classes are written one way",
                self._holds(strange),
            ),
        ):
            if flagged[1:].any():
                names = listed(self._name(index + 1) for index in np.flatnonzero(flagged[1:]))
                cautions.append(Message(f"{caution}: {names}"))
        self.sheet.cautions += cautions
        return table

    def _flags(self, test: Callable[[str], object]) -> Flags:
        return np.fromiter(map(bool, map(test, self.texts)), bool)

    def _any(self, codes: Codes) -> Flags:
        return np.bincount(codes, minlength=len(self.texts)) > 0

    def _holds(self, flags: Flags) -> NDArray[np.intp]:
        """How many of the flagged texts each column holds."""
        return np.bincount(self.holder[flags.take(self.held)], minlength=len(self.columns))

    def _name(self, index: int | np.intp) -> str:
        return self.choice.names[self.columns[index]]

    def _find(self, flags: Flags) -> tuple[int, str, str] | None:
        """The row, the place and the text of the first cell that is flagged."""
        (columns,) = np.nonzero(self._holds(flags))
        if not columns.size or not (cells := flags[self.table[columns]]).any():
            return None
        index, row = first(cells)
        return (
            row,
            self.sheet.place(row, self._name(columns[index])),
            self.texts[self.table[columns[index], row]],
        )

    def _choose_columns(self) -> None:
        choice, table, stranger = self.choice, self.table, ~self.is_class & ~self.missing & ~self.miscased
        classes, strangers, filled = (
            self._holds(f) for f in (~stranger & ~self.missing, stranger, ~self.empty)
        )
        # A column of nothing but a marker that is also a label may always predict that class.
        classes = np.where(
            classes + strangers, classes, self._holds(self._any(self.held[self.holder == 0]) & ~self.empty)
        )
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
            elif strangers[index] >= max(1, classes[0]) and (odd := stranger[table[index]]).mean() > 0.5:
                example = self.texts[table[index, odd.argmax()]][:40]
                choice.doubts[column] = (
                    f"is no classifier, as most of its values, like {example!r}, are no class"
                )
            elif is_usual_label(choice.folded[column]) and (table[index] == table[0]).all():
                choice.doubts[column] = "is a copy of the true classes"
        kept = np.array([column not in choice.left_out for column in self.columns])
        if not kept[1:].any():
            raise ValueError(f"every column but {self._name(0)!r} is empty or left out")
        if not kept.all():
            self.table, self.columns = table[kept], np.compress(kept, self.columns).tolist()
            self.held, self.holder = (
                self.held[kept[self.holder]],
                (kept.cumsum() - 1)[self.holder[kept[self.holder]]],
            )

    def _refuse_swallowed_rows(self) -> None:
        delimiter, least = self.sheet.header.delimiter, len(self.sheet.header.names) - 1
        if found := self._find(self._flags(lambda text: "\n" in text and text.count(delimiter) >= least)):
            row, _, text = found
            raise ValueError("in " + spanning(self.sheet.lines[row], text.count("\n") + 1))

    def _leave_out_missing_rows(self) -> None:
        (rows,) = np.nonzero(self.missing[self.table[0]])
        rows = rows[self.missing[self.table[:, rows]].all(axis=0)]
        if rows.size:
            keep = np.ones(self.table.shape[1], bool)
            keep[rows] = False
            self.sheet.keep(keep, *_if_real(self.texts[self.table[0, rows[0]]]))
            self.table = self.table.compress(keep, axis=1)

    def _check_cells(self, both: Flags) -> None:
        """`both` flags what is a label and also a prediction, and so may be a real class."""
        header = self.is_label & ~self.declared & self._flags(self._name(0).__eq__)
        if found := self._find(header):
            raise ValueError(
                f"{found[1]} holds {found[2]!r}, so it repeats the header: delete it, and check that the "
                "rows are not repeated too"
            )
        for row in sorted({0, self.table.shape[1] - 1}):
            self._check_outer_row(row)
        if found := self._find(self.missing & ~both):
            _, place, text = found
            cause = f"holds {text!r}, which marks a missing value" if text else "is empty"
            raise InputError(f"{place} {cause}: fill it in, or delete the row", *_if_real(text))
        if found := self._find(self.miscased):
            _, place, text = found
            twin = next(
                t for t in np.compress(self.is_label, self.texts).tolist() if t.casefold() == text.casefold()
            )
            raise ValueError(
                f"{place} holds {text!r}, but the true classes have {twin!r}: spell each class one way"
            )
        if found := self._find(self.missing):
            _, place, text = found
            said = f"A missing value never counts as right, and {place} holds {text!r}"
            self.sheet.cautions.append(Message(said, *_if_real(text), "."))

    def _check_outer_row(self, row: int) -> None:
        """Totals stand below a table, and units above it. Either has a label of its own."""
        label = self.table[0, row]
        if self.missing[label] or self.declared[label] or np.count_nonzero(self.table[0] == label) > 1:
            return
        line, text = self.sheet.lines[row], self.texts[label][:40]
        is_class = self.is_class.copy()
        if [code for code in np.flatnonzero(self.is_label) if not is_number(self.texts[code])] == [label]:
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


def _if_real(text: str) -> tuple[str, ...]:
    return (f". If {text!r} is a real class, name it with ", Field("class")) if text else ()
