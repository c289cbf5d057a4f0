"""`read_embed`: from an author's options to an `Embed`, which is one figure in a docs page or a notebook."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from markupsafe import escape

from pacbayes.formats.numbers import parse_vector
from pacbayes.formats.presets import CONTROLS
from pacbayes.hosts.offline.contents import Contents, describe, offered_state, offline_views, view_named
from pacbayes.hosts.offline.example import example_presets, is_example
from pacbayes.maths.certificate import LABELS
from pacbayes.plots.svg import standalone_svg
from pacbayes.state import link
from pacbayes.state.experiment import FIELDS, VECTORS, Experiment, vector_of
from pacbayes.views import VIEWS
from pacbayes.web import templating
from pacbayes.web.shell import Shell
from pacbayes.web.view import View
from pacbayes.web.visit import Visit

_PAGE_FIELDS = ("view", "theme", "embed", "present")
_FILES = [view.key for view in VIEWS if view.check is not View.check]  # each is an option, for that file
_OWNERS = {name: view.key for view in VIEWS for name in link.fields(view)}


@dataclass(frozen=True)
class Embed:
    contents: Contents  # with the one view that this needs
    example: Contents | None  # the same with the author's own numbers, if the presets do not offer them
    query: str
    caption: str
    # The still figure, for a reader who does not get the live one. Only `state` is never empty.
    state: str
    values: Mapping[str, str]
    sentence: str
    svg: str

    @property
    def title(self) -> str:
        (view,) = self.contents.views
        return f"PAC-Bayes {(view.title or view.key).lower()}"

    def html(self, address: str = "", srcdoc: str = "") -> str:
        """The still figure, and the iframe that host.js puts in its place. `address` leads from the page
        to the file of `contents`; `srcdoc` is a whole page to show instead."""
        example = f"&example={self.example.example_id}" if self.example else ""
        src = f"{address}?embed=1&{self.query}{example}"
        return templating.template(Embed, "embed").render(embed=self, src=src, srcdoc=srcdoc)

    def captioned(self, html: str) -> str:
        """For a host that has no figures of its own."""
        figure = f'<figure style="width: 100%; margin-inline: 0">{html}<figcaption>'
        return f"{figure}{escape(self.caption)}</figcaption></figure>" if self.caption else html


def read_embed(options: Mapping[str, str], locate: Callable[[str], Path]) -> Embed:
    """The options are a link's, `caption`, and files, which `locate` finds. A bad one raises a ValueError."""
    _check_names(options)
    paths = {name: locate(text) for name, text in options.items() if name in ("presets", *_FILES)}
    texts = {name: text for name, text in options.items() if name not in (*paths, "caption")}
    if "view" in texts:
        view_named(texts["view"])
    contents = Contents(tuple(offline_views().values()), paths.pop("presets", None), paths)
    if paths:  # a view's own file implies that view
        texts.setdefault("view", next(iter(paths)))
    visit = _opened(contents, texts)
    contents = replace(contents, views=(type(visit.views[visit.view]),))
    names = texts
    if others := {*(_OWNERS[name] for name in names if name in _OWNERS), *paths} - {visit.view}:
        raise ValueError(f"the view is {visit.view}, but an option belongs to {min(others)}. Remove one")

    example = None
    # A view with a file of its own, such as the tour, refers to the presets by name.
    has_controls = set(CONTROLS) <= set(visit.views[visit.view].choices()[0]) and visit.view not in _FILES
    if has_controls and is_example(visit.experiment):
        example = replace(contents, presets=example_presets(visit.experiment))
        visit = _opened(example, {name: text for name, text in texts.items() if name not in FIELDS})

    state, frame = offered_state(visit), visit.fragments()
    given = {"view": visit.view} | dict(parse_qsl(visit.link("embed"), keep_blank_values=True))
    if fixed := sorted(given.keys() - {*_PAGE_FIELDS, *state}):
        raise ValueError(
            f"{fixed[0]} cannot be set in {visit.view} without a server, or has no effect here. "
            f"This embed takes {', '.join(state)}"
        )
    # A view may show less when its own field is given, even with the default value.
    given |= {name: text for name, text in state.items() if name in names and name in _OWNERS}
    values = {name: frame[f"={name}"] for name in LABELS if frame.get(f"={name}", "—") != "—"}
    return Embed(
        contents,
        example,
        urlencode(given, safe=","),
        options.get("caption", "").strip(),
        describe(_in_numbers(visit.experiment, state) if example else state),
        values,
        templating.compose(frame, "sentence").striptags(),
        standalone_svg(json.loads(frame["plot:kl"])) if "plot:kl" in frame else "",
    )


def _check_names(options: Mapping[str, str]) -> None:
    known = (*link.fields(Experiment), *link.fields(Shell), *_OWNERS, "caption", "presets", *_FILES)
    if unknown := sorted(options.keys() - set(known)):
        near = get_close_matches(unknown[0], known, 1)
        advice = f"Did you mean {near[0]!r}?" if near else "The options are the parameters of the app's links"
        raise ValueError(f"Unknown option {unknown[0]!r}. {advice}")


def _opened(contents: Contents, texts: Mapping[str, str]) -> Visit:
    visit = contents.visit(Visit)
    # No preset fits another number of classifiers, but a uniform posterior still has a meaning.
    with suppress(KeyError, ValueError):
        size, posterior = len(parse_vector("errors", texts["errors"])), texts.get("posterior", "uniform")
        if size != len(visit.experiment.presets.prior) and posterior.strip().lower() == "uniform":
            texts = {**texts, "posterior": ",".join([f"1/{size}"] * size)}
    visit.open(urlencode(texts))
    if problems := [*visit.link_errors.values(), *visit.alerts]:
        raise ValueError(str(problems[0]))
    return visit


def _in_numbers(experiment: Experiment, state: Mapping[str, str]) -> dict[str, str]:
    """On paper, a name such as "Given" does not say what the author's vectors are."""
    lists = {"classifiers": list(experiment.presets.classifiers)}
    lists |= {field: [f"{entry:.6g}" for entry in vector_of(experiment, field)] for field in VECTORS}
    numbers = {field: f"({', '.join(entries)})" for field, entries in lists.items() if entries}
    return numbers | {name: text for name, text in state.items() if name not in numbers}
