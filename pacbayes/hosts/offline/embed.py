"""An embed in a docs site, as its author's options describe it; and the files that a site's embeds need."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from markupsafe import Markup

from pacbayes.formats.presets import CONTROLS, parse_choice
from pacbayes.hosts.offline.course import Course, grids, serverless, view_named
from pacbayes.maths.certificate import LABELS
from pacbayes.state import link
from pacbayes.views import VIEWS
from pacbayes.web.shell import Shell
from pacbayes.web.view import View
from pacbayes.web.visit import Visit

_ANYWHERE = ("view", "theme", "embed", "present")
_FILES = [view.key for view in VIEWS if view.check is not View.check]  # each is an option, for that file
_IFRAME = Markup(
    '<iframe src="{}?{}" title="{}" loading="lazy" style="width: 100%; height: 640px; border: 0"></iframe>'
)


@dataclass(frozen=True)
class Embed:
    course: Course  # with the one view that this needs
    query: str
    state: Mapping[str, str]  # for a reader who gets no page: the fields that matter, and the four values
    values: Mapping[str, str]
    sentence: str

    @property
    def title(self) -> str:
        (view,) = self.course.views
        return f"PAC-Bayes {(view.title or view.key).lower()}"

    def iframe(self, address: str) -> str:
        """`address` leads from the page to the course's file."""
        return str(_IFRAME.format(address, f"embed=1&{self.query}", self.title))


def read_embed(options: Mapping[str, str], locate: Callable[[str], Path]) -> Embed:
    """The options are the link's, and files, which `locate` finds. A bad one raises a ValueError."""
    texts = {name: text for name, text in options.items() if name not in ("presets", *_FILES)}
    paths = {name: locate(text) for name, text in options.items() if name not in texts}
    course = Course(tuple(serverless().values()), paths.pop("presets", None), paths)
    visit = course.visit(Visit)
    owners = {name: key for key, view in visit.views.items() for name in link.fields(type(view))}
    aliases = {old: new for view in course.views for old, new in view.aliases.items()}
    known = (*link.fields(type(visit.experiment)), *link.fields(Shell), *owners)
    for name in texts.keys() - {*known, *(old.partition("=")[0] for old in aliases)}:
        near = get_close_matches(name, (*known, "presets", *_FILES), 1)
        advice = f"did you mean {near[0]}?" if near else "the options are the app's link parameters"
        raise ValueError(f"{name!r} is no option; {advice}")

    meant = [*(owners.get(aliases.get(name, name)) for name in texts), *paths]
    kind = view_named(texts.get("view") or next(filter(None, meant), VIEWS[0].key))
    for key in set(meant) - {None, kind.key}:
        raise ValueError(f"the view is {kind.key}, but an option belongs to {key}")
    visit.open(urlencode({"view": kind.key} | texts))
    for name in texts.keys() & set(CONTROLS):
        parse_choice(visit.experiment.presets, name, name, texts[name])
    for alert in visit.alerts:
        raise ValueError(alert.partition("left out: ")[2] or alert)

    given = {"view": kind.key} | dict(parse_qsl(visit.link("embed"), keep_blank_values=True))
    state, frame = _offered_state(visit, given), visit.fragments()
    return Embed(
        replace(course, views=(kind,)),
        urlencode(given, safe=","),
        state,
        {label: frame[f"={name}"] for name, label in LABELS.items() if frame.get(f"={name}", "—") != "—"},
        Markup(frame.get("sentence", "")).striptags(),
    )


def _offered_state(visit: Visit, given: Mapping[str, str]) -> dict[str, str]:
    """The fields of the grid that holds the visit's state."""
    own = grids(visit.views[visit.view])
    for name in dict.fromkeys(name for axes in own for name in axes):
        text = visit.control(name).accepted
        if not (fitting := [axes for axes in own if text in axes.get(name, [text])]):
            choices = dict.fromkeys(each for axes in own for each in axes[name])
            raise ValueError(f"{name} is {text!r}, which is not one of {', '.join(choices)}")
        own = fitting
    for name in given.keys() - {*_ANYWHERE, *(name for axes in own for name in axes)}:
        raise ValueError(
            f"{name} cannot be set in {visit.view} without a server, or has no effect here; "
            f"this embed takes {', '.join(own[0])}"
        )
    return {name: visit.control(name).accepted for name in own[0]}


def courses(embeds: Iterable[Embed]) -> list[Course]:
    """One for each set of files, with the views that these embeds use and no others."""
    found: dict[str, Course] = {}
    for embed in embeds:
        course = found.get(name := embed.course.name, embed.course)
        views = {*course.views, *embed.course.views}
        found[name] = replace(course, views=tuple(view for view in VIEWS if view in views))
    return list(found.values())
