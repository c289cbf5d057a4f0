"""A tour's slides. Slide 0 is the setting. Step k is slides 2k − 1, the question, and 2k, the answer."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from markupsafe import Markup, escape

from pacbayes.formats.presets import CONTROLS, Presets, parse_choice
from pacbayes.formats.tour import PLACEHOLDER, Step
from pacbayes.maths import printing
from pacbayes.maths.certificate import LABELS, printed
from pacbayes.state import link
from pacbayes.state.experiment import Experiment, starting_values
from pacbayes.web import templating
from pacbayes.web.experiment_parts import vectors

DIRECTIONS = {"rise": "↑ Rise", "fall": "↓ Fall", "stay": "= Stay the same"}


@dataclass(frozen=True, eq=False)  # compared by identity, so that it can be the key of a cache
class Slide:
    presets: Presets  # that the step's names refer to
    page_presets: Presets
    step: Step
    is_answer: bool
    before: dict[str, Any]
    after: dict[str, Any]

    directions = DIRECTIONS  # for the templates

    @cached_property
    def values(self) -> dict[str, Any]:
        """The experiment that this slide speaks of. It is in numbers if the page's presets differ."""
        values = self.after if self.is_answer else self.before
        if self.fits_the_page:
            return values | {
                "classifiers": ",".join(self.presets.classifiers or self.page_presets.classifiers)
            }
        return values | {field: self.presets.named(field)[values[field]] for field in ("posterior", "errors")}

    @cached_property
    def fits_the_page(self) -> bool:
        """Whether the page's buttons offer this step's values, under the same names."""
        own, page = self.presets, self.page_presets
        return own.prior == page.prior and all(
            own.posterior[each["posterior"]] == page.posterior.get(each["posterior"])
            and own.errors[each["errors"]] == page.errors.get(each["errors"])
            and each["n"] in page.n
            and each["delta"] in page.delta
            for each in (self.before, self.after)
        )

    @cached_property
    def facts(self) -> tuple[dict[str, str], ...]:
        """The text of each placeholder, before the change and after it."""
        return tuple(_facts(Experiment(presets=self.presets, **each)) for each in (self.before, self.after))

    @property
    def watched(self) -> tuple[str, ...]:
        """The value that the prediction is about, before and after, as the page prints it."""
        return tuple(facts[self.step.watch[0]] for facts in self.facts)

    @property
    def outcome(self) -> str:
        """Judged on what is printed: a change in the last bit of a float is none."""
        before, after = (float(text.replace("∞", "inf")) for text in self.watched)
        if before == after:
            return "stay"
        return "rise" if after > before else "fall"

    @cached_property
    def marks(self) -> list[float]:
        """Where a mark can be put, if the step asks for a number: 20 to 200 places, a power of ten apart."""
        if not self.step.number_up_to:
            return []
        per_unit = 10 ** math.ceil(math.log10(20 / self.step.number_up_to))
        return [place / per_unit for place in range(round(self.step.number_up_to * per_unit) + 1)]

    def filled(self, text: str) -> Markup:
        before, after = self.facts

        def fact(placeholder: re.Match[str]) -> str:
            is_before, name = placeholder.groups()
            return escape(before[name] if is_before else after[name])

        return Markup(PLACEHOLDER.sub(fact, str(escape(text))))


@lru_cache(maxsize=8)  # so a room's phones share the slides, and what those have worked out
def all_slides(page_presets: Presets, steps: tuple[Step, ...]) -> tuple[Slide, ...]:
    """By their numbers. Raises a ValueError if any step has a mistake."""
    presets = steps[0].presets or page_presets
    slides = []
    for step in steps:
        try:
            before = starting_values(presets) | _choices(presets, step.start)
            after = before | _choices(presets, step.change)
        except ValueError as error:
            raise ValueError(f"In the tour's step “{step.title}”, {error}. Add it to the presets") from None
        question = Slide(presets, page_presets, step, False, before, after)
        if step.number_up_to and max(map(float, question.watched)) > step.number_up_to:
            raise ValueError(
                f"In the tour's step “{step.title}”, the upper risk goes from "
                f"{' to '.join(question.watched)}, but number_up_to is {step.number_up_to:g}. "
                "Raise it above both"
            )
        slides += [question, replace(question, is_answer=True)]
    setting = replace(slides[0])  # the first question's numbers, and so not its answer
    return setting, *slides


def _choices(presets: Presets, texts: Mapping[str, str]) -> dict[str, Any]:
    return {field: parse_choice(presets, field, field, text) for field, text in texts.items()}


def _facts(experiment: Experiment) -> dict[str, str]:
    c, numbers = experiment.certificate(), vectors(experiment)
    macros: Any = templating.template(Slide, "formula").module
    return {
        **{field: link.text(experiment, field) for field in CONTROLS},
        **printed(c),
        **{f"{name}_formula": macros.formula(name, c, numbers).strip() for name in LABELS},
        **{f"{name}_numbers": ", ".join(f"{x:.3g}" for x in row) for name, row in numbers.items()},
        "confidence": printing.confidence_percent(c.delta),
        "risk_percent": printing.risk_percent(c.upper_risk),
    }
