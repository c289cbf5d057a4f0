"""The lessons, in their groups and in order. Each name is a module and a template in this folder."""

from importlib import import_module
from itertools import chain

from pacbayes.views.lessons.lesson import Lesson

GROUPS = {
    "Why it works": ("proof", "many", "temperature", "split"),
    "Where it stops": ("confidence", "prior", "iid", "vote", "hopeless"),
}
LESSONS: dict[str, Lesson] = {
    key: import_module(f"{__name__}.{key}").LESSON for key in chain(*GROUPS.values())
}
