"""Which column of a table is the label and which are classifiers, going by the settings and the names."""

import fnmatch
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from pacbayes.formats.settings import DoubtfulColumns, Fix, Refusal, Settings
from pacbayes.formats.values import meaning
from pacbayes.maths.errors import Field, InputError, field_error

if TYPE_CHECKING:
    from pacbayes.formats.header import Header

INDEX = "the unnamed index"
AS_ASKED, ROW_NAMES = "as asked", "row names"

# Usual names of columns, in lower case.
_TRUTH = re.compile(
    r"y[ _.-]?(true|test)|(ground[ _.-]?)?truth|(true|actual|gold)([ _.-]?(label|class|value|y))?"
)
_USUAL_LABEL = re.compile(rf"{_TRUTH.pattern}|labels?|class|target|y|gt|obs|observed|reference")
ID = re.compile(r"((row|sample|example|image)[ _.-]?)?(id|idx|index)|row|level_\d+")
SPLIT = re.compile(r"(data[ _.-]?)?(split|set)|subset|partition|(is|in)[ _.-]?(train|training|test)")
RUN = re.compile(r"(run|seed|epoch|checkpoint)([ _.-]?(id|name))?")
FOLD = re.compile(r"(cv|k)?[ _.-]?fold([ _.-]?id)?")
NOT_PREDICTIONS = re.compile(
    "|".join(each.pattern for each in (_TRUTH, ID, SPLIT, RUN, FOLD)) + r"|(.*[ _.-])?correct|label|target"
)
_UNNAMED = re.compile(rf"Unnamed: \d+(\.\d+)?|{INDEX}")  # pandas reads its nameless index back as the first


class Columns(NamedTuple):
    """What became of each column, by name."""

    label: str | None
    classifiers: tuple[str, ...]
    left_out: Mapping[str, str]  # each with the reason


def folded(name: str) -> str:
    """A name as it is compared: in any letter case, and without the # that `numpy.savetxt` puts first."""
    plain = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
    return plain.removeprefix("#").lstrip() or plain


def is_usual_label(name: str) -> bool:
    return _USUAL_LABEL.fullmatch(name) is not None


def listed(names: Iterable[str], most: int = 6) -> str:
    shown = [name if len(name) <= 60 else f"{name[:59]}…" for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def counted(count: int, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


class ColumnRoles:
    """The columns, by position: first sorted by their names, then narrowed by what they hold."""

    def __init__(self, header: "Header", settings: Settings) -> None:
        self.header, self.settings = header, settings
        self.names = header.shown_names
        self._all_names = f"The header, line {header.line}, has {listed(self.names)}"
        self.folded = list(map(folded, self.names))
        self.nameless = {column for column, name in enumerate(header.names) if not name}
        self.left_out: dict[int, str] = {}
        self.doubts: dict[int, str] = {}

        self.where = list(map(self._condition, settings.where))
        self.ignored = {column for name in settings.ignore for column in self._named(name, "ignore")}
        self.chosen = {column for name in settings.keep for column in self._named(name, "classifiers")}
        self.chosen.update(*map(self._matching, settings.classifiers))
        self.label = None if settings.losses else self._label()
        for column, name in enumerate(self.folded):
            if column == self.label:
                continue
            if column in dict(self.where):
                self.left_out[column] = "selects the rows"
            elif column in self.ignored or (settings.classifiers and column not in self.chosen):
                self.left_out[column] = AS_ASKED
            elif _UNNAMED.fullmatch(self.names[column]):
                self.left_out[column] = ROW_NAMES
            elif column in self.nameless:
                self.doubts[column] = "has values but no name"
            elif NOT_PREDICTIONS.fullmatch(name) and column not in self.chosen:
                self.doubts[column] = "has a name that is not usual for a classifier"
        if self.label is not None and not settings.label:
            self._check_other_labels(self.label)

    @property
    def classifiers(self) -> list[int]:
        if columns := [c for c in range(len(self.names)) if c != self.label and c not in self.left_out]:
            return columns
        raise ValueError(
            f"no classifier is left in the header, line {self.header.line}. Each classifier needs a column "
            "of its own. If that line is a title, delete it"
        )

    def starts_with_classes(self, column: int) -> bool:
        """Whether most of the column's first cells are among the first true classes."""
        if self.label is None:
            return False
        classes = set(map(meaning, self.header.first_cells(self.label)))
        found = [meaning(cell) in classes for cell in self.header.first_cells(column)]
        return 2 * sum(found) > len(found)

    def _named(self, name: str, field: str) -> list[int]:
        key = folded(name)
        if found := [column for column, each in enumerate(self.folded) if each == key]:
            return found
        raise field_error(field, f"names {name!r}, but there is no such column. {self._all_names}")

    def _matching(self, pattern: str) -> list[int]:
        key = folded(pattern)
        if key not in self.folded and (found := set(fnmatch.filter(self.folded, key))):
            return [column for column, name in enumerate(self.folded) if name in found]
        return self._named(pattern, "classifiers")

    def _condition(self, text: str) -> tuple[int, str]:
        """The column and the value of COLUMN=VALUE. Both may hold an = of their own."""
        signs = [position for position, character in enumerate(text) if character == "="]
        if not signs:
            raise field_error("where", f"is {text!r}, but must be COLUMN=VALUE, such as split=test")
        sign = next((each for each in signs if folded(text[:each]) in self.folded), signs[0])
        return self._only(self._named(text[:sign], "where")), text[sign + 1 :].strip()

    def _only(self, columns: list[int]) -> int:
        if len(columns) > 1:
            cause = f"line {self.header.line} has {len(columns)} columns named {self.names[columns[0]]!r}"
            raise ValueError(f"{cause}. Give each column its own name")
        return columns[0]

    def _label(self) -> int:
        wanted = self.settings.label or "label"
        if found := [column for column, name in enumerate(self.folded) if name == folded(wanted)]:
            return self._only(found)
        usual = [c for c, name in enumerate(self.folded) if is_usual_label(name) and c not in self.ignored]
        if self.settings.label or not usual:
            raise InputError(
                f"no column is named {wanted!r}. {self._all_names}. Name the column of true classes with ",
                Field("label"),
                ", or use ",
                Field("losses"),
                " if the cells are losses",
            )
        if len(usual) > 1:
            raise self._several_labels(usual)
        return usual[0]

    def _check_other_labels(self, label: int) -> None:
        """Beside `ground_truth`, a column named `label` is often a model's output."""
        answered = self.ignored | {label} | (set() if "*" in self.settings.classifiers else self.chosen)
        usual = (c for c, name in enumerate(self.folded) if is_usual_label(name) and c not in answered)
        if others := list(filter(self.starts_with_classes, usual)):
            raise self._several_labels(sorted([label, *others]))

    def _several_labels(self, columns: list[int]) -> Refusal:
        names = tuple(self.names[column] for column in columns)
        truths = [name for name in names if _TRUTH.fullmatch(folded(name))]
        fixes = [Fix(f"Take the true classes from {t!r}", replace(self.settings, label=t)) for t in truths]
        cause = f"more than one column could hold the true classes: {listed(names)}. Choose one with "
        return Refusal(cause, Field("label"), columns=names, fixes=tuple(fixes) if len(fixes) == 1 else ())

    @property
    def doubtful(self) -> list[int]:
        return [column for column in self.classifiers if column in self.doubts]

    def ignoring(self, columns: Iterable[int]) -> Settings:
        return replace(self.settings, ignore=(*self.settings.ignore, *(self.names[c] for c in columns)))

    def settled(self) -> Columns:
        """The outcome, unless a column is still in doubt."""
        if self.doubtful:
            raise self._doubtful_columns()
        names = tuple(self.names[column] for column in self.classifiers)
        ((commonest, _),) = Counter(names).most_common(1)
        self._only([column for column in self.classifiers if self.names[column] == commonest])
        left_out = {
            self.names[column]: why
            for column, why in sorted(self.left_out.items())
            if not (column in self.nameless and why == "empty")
        }
        return Columns(None if self.label is None else self.names[self.label], names, left_out)

    def _doubtful_columns(self) -> DoubtfulColumns:
        names = tuple(self.names[column] for column in self.doubtful)
        causes = [f"Column {self.names[c][:60]!r} {self.doubts[c]}. " for c in self.doubtful[:5]]
        if len(names) > 5:
            causes.append(f"{len(names) - 5:,} more columns are in doubt. ")
        others = [self.names[column] for column in self.classifiers if column not in self.doubts]
        if not others:
            cause = f"no column under the header, line {self.header.line}, looks like a classifier. "
            return DoubtfulColumns(cause, *causes, "Add a column of predictions for each one", columns=names)
        fix = Fix(f"Leave out {listed(names, 3)}, and use {listed(others, 3)}", self.ignoring(self.doubtful))
        return DoubtfulColumns(
            f"not every column of the header, line {self.header.line}, looks like a classifier. ",
            *causes,
            "Leave such columns out with ",
            Field("ignore"),
            ", or name the real classifiers with ",
            Field("classifiers"),
            columns=names,
            fixes=(fix,),
        )
