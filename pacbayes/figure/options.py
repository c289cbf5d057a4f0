"""`read_figure`: from an author's options to a checked `Figure`, so that a mistake fails the build."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pacbayes.figure.inputs import PAPER, VECTORS, Inputs, is_own, offered, read_experiment, read_paper
from pacbayes.figure.script import presets_json
from pacbayes.figure.words import fill, parse_labels, words_for
from pacbayes.formats.presets import CONTROLS, Presets
from pacbayes.maths.certificate import LABELS, Certificate, certify, certify_summary
from pacbayes.maths.errors import field_error

NUMBERS = (*VECTORS, "n", "delta")
OPTIONS = (*NUMBERS, *PAPER, "classifiers", "presets", "show", "controls", "ask", "labels", "lang")
VALUES = tuple(LABELS)

_USUAL_PARTS = ("inputs", "plot", "values", "sentence")


@dataclass(frozen=True)
class Figure:
    """A figure as the reader first sees it."""

    certificate: Certificate
    words: Mapping[str, str]
    show: Sequence[str]
    controls: Sequence[str] = ()
    ask: Sequence[str] = ()
    inputs: Inputs = field(default_factory=dict)
    names: Sequence[str] = ()
    choices: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # the buttons of each field
    attributes: Mapping[str, str] = field(default_factory=dict)  # of its tag

    def say(self, key: str, **values: object) -> str:
        return fill(self.words, key, **values)

    @property
    def secret(self) -> Sequence[str]:
        """The first value that an exercise asks for, and the later ones, which would give it away."""
        return VALUES[min(map(VALUES.index, self.ask), default=len(VALUES)) :]


def read_figure(texts: Mapping[str, str], presets: Presets, language: str) -> Figure:
    """`presets` are from the file that `texts` names, or the shipped ones. `language` is the page's."""
    attributes = dict(texts)
    names: Sequence[str] = ()
    is_paper = any(name in texts for name in PAPER)
    if is_paper:
        inputs = read_paper(texts, presets)
        certificate = certify_summary(**inputs)
    else:
        inputs, names = read_experiment(texts, presets)
        certificate = certify(**inputs)

    fits_presets = not is_paper and len(inputs["errors"]) == len(presets.prior)
    if "presets" in texts and fits_presets:
        attributes["presets"] = presets_json(presets)
    elif "presets" in texts:  # of such a file, only n and δ apply
        del attributes["presets"]
        attributes |= {"n": str(inputs["n"]), "delta": str(inputs["delta"])}

    show = _listed(texts, "show", (*_USUAL_PARTS, "steps", "sizes"), _USUAL_PARTS)
    ask = _listed(texts, "ask", [name for name in VALUES if name not in inputs], ())
    movable = CONTROLS if is_paper else (*CONTROLS, "prior", "best")
    controls = _listed(texts, "controls", (*movable, "none"), CONTROLS if "inputs" in show else ())
    if "none" in controls and len(controls) > 1:
        raise field_error("controls", "has none beside others. Remove one")
    if "none" in controls or ask:
        controls = ()

    has_own_numbers = any(is_own(name, texts, presets) for name in NUMBERS)
    has_buttons = fits_presets and "inputs" in show and ("presets" in texts or not has_own_numbers)
    choices = {name: offered(name, presets) for name in CONTROLS if has_buttons and name in controls}
    if not re.fullmatch(r"[a-zA-Z]{2,3}([-_]\w+)*", texts.get("lang", "en")):
        raise field_error(
            "lang", f"is {texts['lang'][:40]!r}, but must be a language's code, such as es or pt-BR"
        )
    words = words_for(texts.get("lang", language), parse_labels(texts.get("labels", "")))
    attributes = {name.replace("_", "-"): text for name, text in attributes.items()}
    return Figure(certificate, words, show, controls, ask, inputs, names, choices, attributes)


def _listed(
    texts: Mapping[str, str], option: str, allowed: Sequence[str], usual: Sequence[str]
) -> Sequence[str]:
    if option not in texts:
        return usual
    entries = re.findall(r"[^\s,]+", texts[option].replace("-", "_")) or [""]
    if unknown := [entry for entry in entries if entry not in allowed]:
        raise field_error(option, f"has {unknown[0][:40]!r}, but here it takes {', '.join(allowed)}")
    return entries
