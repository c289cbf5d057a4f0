"""The Lessons view: a menu, and the lesson that is open. Each lesson is a module in course/."""

from typing import ClassVar

import param

from pacbayes.plots.chart import chart_marks
from pacbayes.views.lessons.course import GROUPS, LESSONS
from pacbayes.web.view import Context, Grid, View, action

_CONTROLS = {
    f"lesson_{name}": control.parameter()
    for lesson in LESSONS.values()
    for name, control in lesson.controls.items()
}
_RELEASED = "n", "delta", "prior", "k", "pairs", "error", "size"


class Lessons(param.parameterized_class("Controls", _CONTROLS, View)):  # type: ignore[misc]
    key, title = "lessons", "Lessons"
    summary = "See why the bound is true, when it wins, and where it stops."
    aliases: ClassVar = {
        "view=limits": "view=lessons&lesson=confidence",
        "limits_lesson": "lesson",
        "limits_m": "lesson_coins",
        **{f"limits_{name}": f"lesson_{name}" for name in _RELEASED},
    }

    lesson: param.Selector[str] = param.Selector(objects=list(LESSONS), label="Lesson")

    def choices(self) -> list[Grid]:
        return [
            {
                "lesson": [key],
                **({"seed": list(range(lesson.seeds))} if lesson.seeds else {}),
                **{f"lesson_{name}": control.choices for name, control in lesson.controls.items()},
            }
            for key, lesson in LESSONS.items()
        ]

    @action
    def open_lesson(self, key: str) -> None:
        """Also set the controls to show its point. A link does not, so released links keep their numbers."""
        self.visit.set(lesson=key)
        controls = LESSONS[self.lesson].controls.items()
        self.param.update({f"lesson_{name}": c.opening for name, c in controls if c.opening is not None})

    @param.depends("lesson")
    def menu(self) -> Context:
        return {"groups": GROUPS, "lessons": LESSONS, "current": self.lesson}

    @param.depends("lesson", "visit.seed", *_CONTROLS)
    def layout(self) -> Context:
        lesson, seed = LESSONS[self.lesson], self.visit.seed
        settings = {name: getattr(self, f"lesson_{name}") for name in lesson.controls}
        settings |= {"seed": seed} if lesson.seeds else {}
        next_seed = (seed + 1) % (max(lesson.seeds, 1) if self.visit.offline else 2**64)
        shared = {"key": self.lesson, "lesson": lesson, "next_seed": next_seed, "marks": chart_marks}
        constants = {name: value for name, value in lesson.run.__globals__.items() if name.isupper()}
        return constants | shared | settings | lesson.run(**settings)
