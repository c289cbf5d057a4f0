"""Usual names of columns. A name finds the label or raises a question; it never makes a column harmless."""

import re
import unicodedata
from collections.abc import Iterable
from typing import SupportsInt

from pacbayes.tables.settings import Settings

INDEX = "the unnamed index"

# These match a `folded` name.
_TRUTH = r"y[ _.-]?(true|test)|(ground[ _.-]?)?truth|(true|actual|gold)([ _.-]?(label|class|value|y))?"
LABEL = re.compile(rf"{_TRUTH}|labels?|class|target|y|gt|obs|observed|reference")
_RIGHT = re.compile(r"(.*[ _.-]|is)?(correct|right|hit|match|ok|acc(uracy)?|success)")
_WRONG = re.compile(r"(.*[ _.-]|is)?(incorrect|wrong|error|mistake|loss)")
WEIGHT = re.compile(r"(.*[ _.-]|sample)?weights?|wt?|n|counts?|freq(uency)?|repeats|multiplicity")
TRAINING_FLAG = re.compile(r"(is|in)?[ _.-]?train(ing)?")
_PREDICTION = re.compile(r"pred|model|clf|classifier|hat$")
_NOT_A_CLASSIFIER = re.compile(
    rf"{LABEL.pattern}|{WEIGHT.pattern}"
    r"|((row|sample|example|image)[ _.-]?)?(id|idx|index)|row|level_\d+"
    r"|(data[ _.-]?)?(split|set)|subset|partition|phase|(cv|k)?[ _.-]?fold([ _.-]?id)?"
    r"|(is|in)?[ _.-]?(train(ing)?|test|val(id(ation)?)?|dev|h[eo]ld[ _-]?out|(un)?seen)"
    r"|(run|seed|epoch|checkpoint)([ _.-]?(id|name))?|temperature|lr|learning[ _.-]?rate"
    r"|(.*[ _.-])?(conf(idence)?|prob(a|s|ability)?|annot(ator|ation)?|rater|gold|truth)([ _.-].*|\d*)"
    r"|label(?!.*(pred|model|hat))[ _.\d-].*|(second|other|alt|human|noisy|original)[ _.-]?label"
    rf"|{INDEX}|column \d+|unnamed: [\d.]+"  # the last is how pandas reads its own index back
)


def folded(name: str) -> str:
    """A name as it is compared: in any letter case, and without the # that `numpy.savetxt` puts first."""
    plain = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
    return plain.removeprefix("#").lstrip() or plain


def is_unusual(name: str, settings: Settings) -> bool:
    """Whether a column of this name is a classifier only if the user names it."""
    key = folded(name)
    if _RIGHT.fullmatch(key):
        return not settings.scores
    if _WRONG.fullmatch(key):
        return settings.scores or not settings.losses
    return bool(_NOT_A_CLASSIFIER.fullmatch(key))


def is_mark(name: str) -> bool:
    """Whether it is a usual name for marks of right and wrong."""
    return bool(_RIGHT.fullmatch(folded(name)) or _WRONG.fullmatch(folded(name)))


def suggests_predictions(name: str) -> bool:
    return bool(_PREDICTION.search(folded(name))) and not is_mark(name)


def short(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59]}…"


def listed(names: Iterable[str], most: int = 6) -> str:
    shown = list(map(short, names))
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def counted(count: SupportsInt, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"
