"""The lessons, in their groups and in order. Each name is a module and a template in this folder."""

from importlib import import_module

GROUPS = {
    "Why it works": ("proof", "many", "temperature", "split"),
    "Where it stops": ("confidence", "prior", "iid", "vote", "hopeless"),
}
LESSONS = {key: import_module(f"{__name__}.{key}").LESSON for group in GROUPS.values() for key in group}
