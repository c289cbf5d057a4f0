"""Which column of a table is the label and which are classifiers: the user's choices, and the names."""

import fnmatch
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pacbayes.maths.errors import Field, InputError

INDEX = "the unnamed index"
_USUAL_LABEL = re.compile(
    r"labels?|class|target|y|y[ _.-]?(true|test)|truth|ground[ _.-]?truth|gt|obs|observed|reference|"
    r"(true|actual|gold)([ _.-]?(label|class|value|y))?"
)
_NO_CLASSIFIER = re.compile(
    r"((row|sample|example|image)[ _.-]?)?(id|idx|index)|row|fold|split|(.*[ _.-])?correct|"
    r"label|y_true|true_label|target"
)
_UNNAMED = re.compile(rf"Unnamed: \d+|{INDEX}")  # pandas reads its nameless index back with the first


@dataclass(frozen=True)
class Settings:
    """How to read a table. Names of columns match in any letter case."""

    label: str | None = None  # by default `label`, or the one column with a usual name for the truth
    losses: bool = False  # the cells are losses, so `label` and `classes` do not apply
    ignore: tuple[str, ...] = ()
    classifiers: tuple[str, ...] = ()  # names or shell-style patterns; by default, whichever hold classes
    classes: tuple[str, ...] = ()  # real classes, though they look like a missing value or a total


@dataclass(frozen=True)
class Columns:
    """What became of each column, by name."""

    label: str | None
    classifiers: tuple[str, ...]
    left_out: Mapping[str, str]  # each with the reason


class DoubtfulColumns(InputError):
    """Columns that may be no classifiers. Ignoring all of `columns` settles it."""

    columns: tuple[str, ...] = ()


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def is_usual_label(name: str) -> bool:
    return _USUAL_LABEL.fullmatch(name) is not None


def listed(names: Iterable[str], most: int = 6) -> str:
    shown = [name if len(name) <= 60 else f"{name[:59]}…" for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


class Choice:
    """The columns, by position: first sorted by their names, then narrowed by what they hold."""

    def __init__(self, names: Sequence[str], line: int, settings: Settings) -> None:
        self.names = [name or f"column {column + 1}" for column, name in enumerate(names)]
        self.header = f"the header, line {line},"
        self.explicit = bool(settings.classifiers)
        self.left_out: dict[int, str] = {}
        self.doubts: dict[int, str] = {}
        self.nameless = {column for column, name in enumerate(names) if not name}

        self.folded = list(map(folded, self.names))
        ignored = set(map(folded, settings.ignore))
        for name in sorted(ignored.difference(self.folded)):
            cause = f" names {name!r}, but {self.header} has no such column; name each one on its own"
            raise InputError(Field("ignore"), cause)
        self.label = None if settings.losses else self._label(settings.label, ignored)
        chosen = self._matches(settings.classifiers)
        for column, name in enumerate(self.folded):
            if column == self.label:
                continue
            if name in ignored or (self.explicit and name not in chosen):
                self.left_out[column] = "as asked"
            elif _UNNAMED.fullmatch(self.names[column]):
                self.left_out[column] = "row names"
            elif column in self.nameless:
                self.doubts[column] = "has values but no name"
            elif _NO_CLASSIFIER.fullmatch(name) and not self.explicit:
                self.doubts[column] = "is no classifier, going by its name"

    @property
    def classifiers(self) -> list[int]:
        if columns := [c for c in range(len(self.names)) if c != self.label and c not in self.left_out]:
            return columns
        raise ValueError(f"{self.header} leaves no classifier; if that line is a title, delete it")

    def _label(self, label: str | None, ignored: set[str]) -> int:
        wanted = folded(label or "label")
        found = [column for column, name in enumerate(self.folded) if name == wanted]
        if len(found) > 1:
            raise ValueError(f"{self.header} has {len(found)} columns named {wanted!r}: rename all but one")
        if not found and not label:
            found = [c for c, name in enumerate(self.folded) if is_usual_label(name) and name not in ignored]
        if len(found) > 1:
            names = listed(self.names[column] for column in found)
            raise InputError(f"each of {names} could hold the true classes: choose one with ", Field("label"))
        if not found:
            raise InputError(
                f"no column is named {label or 'label'!r}; {self.header} has {listed(self.names)}. Name the "
                "column of true classes with ",
                Field("label"),
                ", or use ",
                Field("losses"),
                " if the cells are losses",
            )
        return found[0]

    def _matches(self, patterns: Iterable[str]) -> set[str]:
        names, chosen = set(self.folded), set()
        for pattern in patterns:
            key = folded(pattern)
            if not (found := [key] if key in names else fnmatch.filter(names, key)):
                cause = f" has {pattern!r}, which matches no column; {self.header} has {listed(self.names)}"
                raise InputError(Field("classifiers"), cause)
            chosen.update(found)
        return chosen

    def settled(self) -> Columns:
        """The outcome, unless a column is still in doubt."""
        classifiers = self.classifiers
        if doubts := {self.names[c]: self.doubts[c] for c in classifiers if c in self.doubts}:
            causes = [f"column {name[:60]!r} {why}" for name, why in doubts.items()]
            more = f"; and {len(causes) - 10:,} more" * (len(causes) > 10)
            error = DoubtfulColumns(
                f"under {self.header} {'; '.join(causes[:10])}{more}. Leave such columns out with ",
                Field("ignore"),
                ", or name the real classifiers with ",
                Field("classifiers"),
            )
            error.columns = tuple(doubts)
            raise error
        names = tuple(self.names[column] for column in classifiers)
        for name, count in Counter(names).items():
            if count > 1:
                raise ValueError(f"{self.header} has {count} columns named {name!r}: rename all but one")
        left_out = {
            self.names[column]: why
            for column, why in sorted(self.left_out.items())
            if not (column in self.nameless and why == "empty")
        }
        return Columns(None if self.label is None else self.names[self.label], names, left_out)
