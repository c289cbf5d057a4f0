"""The top of a table as the page marks it, and the settings that a click on a column leads to."""

import csv
import io
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pacbayes.formats.columns import folded, is_usual_label
from pacbayes.formats.table import Columns, Preview, Settings

_ALL = ("*",)  # as `Settings.classifiers`: every column that is not ignored, whatever the reader would guess
_FIRST, _LAST, _FLAGGED = 100, 10, 20  # how many columns are shown, of each kind


class Column(NamedTuple):
    position: int
    name: str
    role: str  # label, classifier, doubtful or out


def split(text: str) -> tuple[str, ...]:
    """Names between commas; one that holds a comma is in quotes."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return tuple(name.strip() for row in rows for name in row if name.strip())


def joined(names: Iterable[str]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="").writerow(names)
    return text.getvalue()


def marked(top: Preview, settings: Settings, read: Columns | None, doubtful: tuple[str, ...]) -> list[Column]:
    """Each column's role: as the table was `read`, or else as the settings ask."""
    if read:
        label, out = read.label, set(top.names).difference(read.classifiers)
    else:
        ignored = set(map(folded, settings.ignore))
        out = {name for name in top.names if folded(name) in ignored}
        found = [name for name in top.names if folded(name) == folded(settings.label or "label")]
        if not found and not settings.label:
            found = [name for name in top.names if is_usual_label(folded(name)) and name not in out]
        label = found[0] if len(found) == 1 and not settings.losses else None
    roles = dict.fromkeys(out, "out") | dict.fromkeys(doubtful, "doubtful") | {label: "label"}
    return [Column(i, name, roles.get(name, "classifier")) for i, name in enumerate(top.names)]


def shown(columns: list[Column]) -> list[Column]:
    """Of a very wide table: both ends, the label, and the first few others that are no classifiers."""
    flagged = sorted((each for each in columns if each.role != "classifier"), key=lambda c: c.role != "label")
    return sorted({*columns[:_FIRST], *columns[-_LAST:], *flagged[:_FLAGGED]})


def with_label(settings: Settings, columns: list[Column], name: str) -> Settings:
    return replace(settings, label=name, losses=False, ignore=_ignored(settings, columns, but=name))


def without(settings: Settings, columns: list[Column], names: Iterable[str]) -> Settings:
    return replace(settings, ignore=tuple(dict.fromkeys((*_ignored(settings, columns), *names))))


def with_classifier(settings: Settings, columns: list[Column], name: str) -> Settings:
    if folded(name) in map(folded, settings.ignore):
        return replace(settings, ignore=_ignored(settings, columns, but=name))
    return overruling(settings, columns, name)


def overruling(settings: Settings, columns: list[Column], name: str = "") -> Settings:
    """Take the doubtful columns and `name` as classifiers. Any others that the reader left out stay out."""
    others = (column.name for column in columns if column.role == "out" and column.name != name)
    return replace(without(settings, columns, others), classifiers=_ALL)


def _ignored(settings: Settings, columns: list[Column], but: str = "") -> tuple[str, ...]:
    """Without any name that a link brought and this table lacks."""
    names = {folded(column.name) for column in columns} - {folded(but)}
    return tuple(name for name in settings.ignore if folded(name) in names)
