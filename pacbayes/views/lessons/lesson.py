"""What a lesson is. Each has a module in course/, and a template of the same name that extends frame.html."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import param

from pacbayes.web.view import Context

N, DELTA = 100, 0.05  # unless a lesson says otherwise


class LessonControl(NamedTuple):
    label: str  # empty if the lesson's own template sets it
    choices: tuple[Any, ...]
    default: Any  # in a link that does not give it
    opening: Any = None  # when the menu opens the lesson, if another value shows its point better
    between: bool = False  # a link may give any whole number from the first choice to the last

    @property
    def from_menu(self) -> Any:
        return self.default if self.opening is None else self.opening

    def parameter(self) -> Any:
        if self.between:
            return param.Integer(self.default, bounds=(self.choices[0], self.choices[-1]), label=self.label)
        return param.Selector(objects=list(self.choices), default=self.default, label=self.label)


FAILURE_PROBABILITY = LessonControl("Failure probability δ", (0.05, 0.5, 0.9), DELTA)


class Lesson(NamedTuple):
    title: str
    controls: Mapping[str, LessonControl]  # in a link, each is lesson_<name>, and one name is one control
    run: Callable[..., Context]  # from the controls, by name, to what the template shows
    seeds: int = 0  # a lesson that draws at random takes `seed` too; a page with no server offers this many
