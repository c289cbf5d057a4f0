"""An embed in a docs site, as its author's options describe it; and the files that a site's embeds need."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from markupsafe import Markup

from pacbayes.formats.presets import CONTROLS, parse_choice
from pacbayes.hosts.offline.contents import Contents, grids, offline_views, view_named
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
    contents: Contents  # with the one view that this needs
    query: str
    state: Mapping[str, str]  # for a reader who gets no page: the fields that matter, and the four values
    values: Mapping[str, str]
    sentence: str

    @property
    def title(self) -> str:
        (view,) = self.contents.views
        return f"PAC-Bayes {(view.title or view.key).lower()}"

    def iframe(self, address: str) -> str:
        """`address` leads from the page to the contents's file."""
        return str(_IFRAME.format(address, f"embed=1&{self.query}", self.title))


def read_embed(options: Mapping[str, str], locate: Callable[[str], Path]) -> Embed:
    """The options are the link's, and files, which `locate` finds. A bad one raises a ValueError."""
    texts = {name: text for name, text in options.items() if name not in ("presets", *_FILES)}
    paths = {name: locate(text) for name, text in options.items() if name not in texts}
    contents = Contents(tuple(offline_views().values()), paths.pop("presets", None), paths)
    visit = contents.visit(Visit)
    owners = {name: key for key, view in visit.views.items() for name in link.fields(type(view))}
    aliases = {old: new for view in contents.views for old, new in view.aliases.items()}
    known = (*link.fields(type(visit.experiment)), *link.fields(Shell), *owners)
    if unknown := sorted(texts.keys() - {*known, *(old.partition("=")[0] for old in aliases)}):
        near = get_close_matches(unknown[0], (*known, "presets", *_FILES), 1)
        advice = f"Did you mean {near[0]!r}?" if near else "The options are the parameters of the app's links"
        raise ValueError(f"Unknown option {unknown[0]!r}. {advice}")

    meant = [*(owners.get(aliases.get(name, name)) for name in texts), *paths]
    kind = view_named(texts.get("view") or next(filter(None, meant), VIEWS[0].key))
    for key in set(meant) - {None, kind.key}:
        raise ValueError(f"the view is {kind.key}, but an option belongs to {key}")
    visit.open(urlencode({"view": kind.key} | texts))
    for name in texts.keys() & set(CONTROLS):
        parse_choice(visit.experiment.presets, name, name, texts[name])
    if problems := [*visit.link_errors.values(), *visit.alerts]:
        raise ValueError(str(problems[0]))

    given = {"view": kind.key} | dict(parse_qsl(visit.link("embed"), keep_blank_values=True))
    state, frame = _offered_state(visit, given), visit.fragments()
    return Embed(
        replace(contents, views=(kind,)),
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


def site_pages(embeds: Iterable[Embed]) -> list[Contents]:
    """One for each set of files, with the views that these embeds use and no others."""
    found: dict[str, Contents] = {}
    for embed in embeds:
        contents = found.get(name := embed.contents.name, embed.contents)
        views = {*contents.views, *embed.contents.views}
        found[name] = replace(contents, views=tuple(view for view in VIEWS if view in views))
    return list(found.values())
