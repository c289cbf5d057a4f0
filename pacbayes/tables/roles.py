"""The role of each column: the label, a classifier, harmless, or a question."""

from collections import Counter
from fnmatch import fnmatchcase
from typing import NamedTuple

from pacbayes.maths.errors import Message, field_error
from pacbayes.tables import names
from pacbayes.tables.cells import Cells, Column, only
from pacbayes.tables.doubts import doubt_about, doubt_about_copies, why_no_classifier, why_not_classes
from pacbayes.tables.harmless import Known, pattern
from pacbayes.tables.names import folded
from pacbayes.tables.questions import Columns, Question, Questions, ask
from pacbayes.tables.rows import Rows
from pacbayes.tables.scoring import Scored, score_losses, score_predictions
from pacbayes.tables.settings import Settings

_CANDIDATE = "as asked, but still a candidate"
_RIVAL = 5  # standard errors: a column this close to a classifier in skill could have been chosen instead


class Roles(NamedTuple):
    columns: Columns
    classifiers: list[Scored]  # in the order of the file
    candidates: int  # these, and the classifiers that are left out
    cautions: list[Message]


def assign_roles(rows: Rows, settings: Settings) -> Roles:
    """Raises `Questions` about all that is in doubt and that the user has not settled."""
    cells, classes = rows.cells, rows.classes
    label = classes.label if classes else None
    others = [column for column in cells.columns if column is not label]
    scored = score_predictions(others, classes) if classes else score_losses(others, settings.scores)
    ignored = {column for name in settings.ignore for column in cells.named(name, "ignore")}
    real, chosen = _find_classifiers(cells, label, scored, settings)
    used = [column for column in others if column in chosen and column not in ignored]
    columns = Columns(label.name if label else None, tuple(column.name for column in used), left_out={})
    if not used:
        raise Questions(*why_no_classifier(others, scored, label)).about(columns)
    commonest_name, _ = Counter(columns.classifiers).most_common(1)[0]
    only([column for column in used if column.name == commonest_name])

    known = Known(label, [scored[column] for column in real], [scored[column] for column in used])
    doubts = {}
    for column in others:
        if column in chosen and column not in ignored:
            continue
        verdict = _CANDIDATE if column in real else doubt_about(column, scored.get(column), known)
        if isinstance(verdict, Question):
            doubts[column] = verdict
            verdict = "on your word"
        columns.left_out[column.name] = "selects the rows" if rows.selecting[column.name] else verdict

    # A column is settled too if the user has named each of its values with `where`.
    settled = ignored | {each for each in doubts if doubts[each].values <= rows.selecting[each.name]}
    copies = doubt_about_copies(others, label)
    questions = [question for column, question in doubts.items() if column not in settled] + copies
    if questions and not settings.independent:
        raise ask(questions, known.best.column.name).about(columns)
    cautions: list[Message] = [(f"Accepted on your word. {each}",) for each in [*doubts.values(), *copies]]
    cautions += [(f"Classifier {each.column.name!r} {each.doubt}.",) for each in known.used if each.doubt]
    rivals = _count_rivals(set(others) - real - ignored, scored, doubts, known.used)
    return Roles(columns, known.used, len(real) + rivals, cautions)


def _find_classifiers(
    cells: Cells, label: Column | None, scored: dict[Column, Scored], settings: Settings
) -> tuple[set[Column], set[Column]]:
    """All the classifiers in the file, and those that the user chose."""
    by_name, by_pattern = _named(cells, settings)
    unfit = [column for column in cells.columns if column in by_name and column not in scored]
    if unfit:
        cause = "is the label" if unfit[0] is label else why_not_classes(unfit[0], label)
        raise field_error("classifiers", f"names {unfit[0].name!r}, but that column {cause}")
    real, predictions, marks = set(), set(), set()
    for column, each in scored.items():  # the best first, since a mark of right and wrong has little skill
        own = pattern(column.codes)
        is_mark = own in marks and own not in predictions
        is_plausible = each.fits and not is_mark and not names.is_unusual(column.name, settings)
        if column in by_name or (is_plausible and (column in by_pattern or not each.doubt)):
            real.add(column)
            predictions.add(own)
            marks.add(pattern(each.losses))
    chosen = real & (by_name | by_pattern) if settings.classifiers else real
    return real, chosen


def _named(cells: Cells, settings: Settings) -> tuple[set[Column], set[Column]]:
    """The columns that the user named as classifiers: exactly, and by a pattern."""
    by_name = {column for name in settings.keep for column in cells.named(name, "classifiers")}
    by_pattern: set[Column] = set()
    keys = {column: folded(column.name) for column in cells.columns}
    for name in settings.classifiers:
        matches = {column for column, key in keys.items() if fnmatchcase(key, folded(name))}
        if matches and folded(name) not in keys.values():
            by_pattern |= matches
        else:
            by_name.update(cells.named(name, "classifiers"))
    return by_name, by_pattern


def _count_rivals(
    unnamed: set[Column], scored: dict[Column, Scored], doubts: dict[Column, Question], used: list[Scored]
) -> int:
    """How many of these columns may be classifiers that lost to the chosen ones, and so are candidates."""
    least_skill = min(each.skill for each in used)
    any_perfect = any(not each.losses.any() for each in used)
    rivals = 0
    for column in unnamed:
        each = scored.get(column)
        if column in doubts and doubts[column].may_be_classifier:
            rivals += each is None or each.skill > least_skill - _RIVAL
        elif each and not each.losses.any():
            rivals += any_perfect
    return rivals
