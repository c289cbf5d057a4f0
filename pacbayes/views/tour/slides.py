"""A tour's steps as slides. Step k is slides 2k − 1, the question, and 2k, the answer."""

from dataclasses import dataclass
from functools import cached_property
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


@dataclass(frozen=True)
class Slide:
    presets: Presets  # that the step's names refer to
    page_presets: Presets
    step: Step
    is_answer: bool
    before: dict[str, Any]
    after: dict[str, Any]

    @property
    def values(self) -> dict[str, Any]:
        """The experiment that this slide speaks of. It is in numbers if the page's presets differ."""
        values = self.after if self.is_answer else self.before
        if self.fits_the_page:
            return values | {"classifiers": ",".join(self.page_presets.classifiers)}
        return values | {field: self.presets.named(field)[values[field]] for field in ("posterior", "errors")}

    @property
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
        return tuple(_facts(Experiment(presets=self.presets, **each)) for each in (self.before, self.after))

    @property
    def watched(self) -> tuple[str, ...]:
        """The value that the prediction is about, before and after, as the page prints it."""
        return tuple(facts[self.step.watch[0]] for facts in self.facts)

    @property
    def outcome(self) -> str:
        """Judged on what is printed: a change in the last bit of a float is none."""
        before, after = (float(text.replace("∞", "inf")) for text in self.watched)
        return "stay" if before == after else "rise" if after > before else "fall"

    def filled(self, text: str) -> Markup:
        before, after = self.facts
        return Markup(PLACEHOLDER.sub(lambda m: escape((before if m[1] else after)[m[2]]), str(escape(text))))


def slide(page_presets: Presets, step: Step, is_answer: bool) -> Slide:
    """Raises a ValueError if the step needs a choice that the presets lack."""
    presets = step.presets or page_presets
    try:
        start, change = (
            {field: parse_choice(presets, field, field, text) for field, text in texts.items()}
            for texts in (step.start, step.change)
        )
    except ValueError as error:
        raise ValueError(f"In the tour's step “{step.title}”, {error}. Add it to the presets") from None
    before = starting_values(presets) | start
    return Slide(presets, page_presets, step, is_answer, before, before | change)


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
