"""The user's choices for reading a table, and the refusals that ask for another choice."""

from dataclasses import dataclass
from typing import NamedTuple

from pacbayes.maths.errors import InputError


@dataclass(frozen=True)
class Settings:
    """How to read a table. Names of columns match in any letter case."""

    label: str | None = None  # by default, the one column with a usual name for the true classes
    losses: bool = False  # the cells are losses, so `label` and `classes` do not apply
    ignore: tuple[str, ...] = ()
    classifiers: tuple[str, ...] = ()  # names or shell-style patterns; by default, whichever hold classes
    classes: tuple[str, ...] = ()  # real classes, though they look like a missing value or a total
    where: tuple[str, ...] = ()  # each is COLUMN=VALUE; only the rows that match them all are read
    keep: tuple[str, ...] = ()  # these are classifiers; unlike `classifiers`, it leaves no other out


class Fix(NamedTuple):
    """A choice that settles a refusal. The page shows it as a button, and the terminal as a command."""

    title: str
    settings: Settings


class Refusal(InputError):
    """A question about some columns that only the user can answer."""

    def __init__(self, *parts: str, columns: tuple[str, ...] = (), fixes: tuple[Fix, ...] = ()) -> None:
        super().__init__(*parts)
        self.columns, self.fixes = columns, fixes


class DoubtfulColumns(Refusal):
    """These columns may not be classifiers. `ignore`, `keep` or `classifiers` settles each."""
