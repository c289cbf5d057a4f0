"""The link of a whole page: the fields of its experiment, its shell and its views.

A link leaves out each field that has its usual value. That is its default, with two exceptions:

- A link with no `view=` opens the view that its fields belong to. So `lesson=many` opens Lessons.
- On a slide of the tour, the experiment's usual values are those that the slide sets.
"""

from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl, urlencode

from param.parameterized import batch_call_watchers

from pacbayes.state import link
from pacbayes.state.experiment import starting_values
from pacbayes.state.old_links import migrate
from pacbayes.web.experiment_parts import ExperimentParts
from pacbayes.web.shell import Shell
from pacbayes.web.view import View


def write(shell: Shell, without: Iterable[str] = ()) -> str:
    """The part of the link after the "?". The fields in `without` are left out."""
    texts = link.write(shell.experiment, _usual_experiment(shell))
    texts |= link.write(shell, _usual_shell(shell))
    for view in shell.views.values():
        texts |= view.link_fields()
    # The home view is the usual one, so it has been left out. But `lesson=many`, left over from a visit to
    # Lessons, would then open Lessons. In such a case the link must name the home view after all.
    implied = implied_view(shell, texts)
    if "view" not in texts and implied and implied != shell.view:
        texts["view"] = shell.view
    for name in without:
        texts.pop(name, None)
    return urlencode(texts, safe=",")


def read(shell: Shell, query: str) -> dict[str, ValueError]:
    """Put the page in the state that a link describes. Returns the error of each ignored field."""
    texts = migrate(dict(parse_qsl(query, keep_blank_values=True)))
    if implied := implied_view(shell, texts):
        texts.setdefault("view", implied)
    problems: dict[str, ValueError] = {}

    def set_fields(model: Any, usual: dict[str, Any]) -> None:
        with batch_call_watchers(model):  # so that no watcher sees the usual values in between
            model.param.update(usual)
            problems.update(link.read(model, texts))

    # While `opening` is set, the views start no slow work: it would be for a state that is half read.
    shell.opening = True
    set_fields(shell, _usual_shell(shell))
    for view in shell.views.values():
        set_fields(view, link.defaults(view))
    shell.opening = False
    for view in shell.views.values():
        view.opened()  # each has all its fields now, and starts its work

    # The experiment comes last, because its usual values depend on the views' fields.
    set_fields(shell.experiment, _usual_experiment(shell))
    return problems


def implied_view(shell: Shell, names: Iterable[str]) -> str | None:
    """The key of the one view that shows these fields, or None. Fields such as `theme` do not count."""
    names = set(names) - shell.personal_fields
    owners = [shell.owners.get(name) for name in names]
    views_with_a_field = {owner for owner in owners if isinstance(owner, View)}
    if len(views_with_a_field) != 1:
        return None
    (view,) = views_with_a_field
    sets_experiment = shell.experiment in owners
    shows_experiment = isinstance(view, ExperimentParts)
    if sets_experiment and not shows_experiment:
        return None
    return view.key


def _usual_shell(shell: Shell) -> dict[str, Any]:
    home = next(iter(shell.views))
    return link.defaults(shell) | {"view": home}


def _usual_experiment(shell: Shell) -> dict[str, Any]:
    """The values of the tour's slide if the link has one, even in another view; or else the presets'."""
    for view in shell.views.values():
        if values := view.default_experiment():  # only the tour has any
            return values
    return starting_values(shell.experiment.presets)
