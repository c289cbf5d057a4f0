"""What the user states about a table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Names of columns match in any letter case."""

    label: str = ""  # by default, the one column with a usual name for the true classes
    losses: bool = False  # the cells are losses, so `label` and `classes` do not apply
    scores: bool = False  # the cells are 1 − loss
    where: tuple[str, ...] = ()  # each is COLUMN=VALUE; only the rows that match them all are used
    ignore: tuple[str, ...] = ()  # these columns only describe the examples
    independent: bool = False  # all the chosen rows are independent and unseen
    classifiers: tuple[str, ...] = ()  # names or shell-style patterns; no other column is a classifier
    keep: tuple[str, ...] = ()  # these are classifiers; unlike `classifiers`, it leaves no other out
    classes: tuple[str, ...] = ()  # real classes, though they look like a missing value or a total
    candidates: int | None = None  # how many classifiers were compared; by default, those in the file

    @property
    def has_label(self) -> bool:
        return not (self.losses or self.scores)
