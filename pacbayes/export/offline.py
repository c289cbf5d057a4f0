"""One HTML file with every state of the presets worked out. The browser only looks them up."""

import base64
import gzip
import itertools
import json
import math
import tempfile
from pathlib import Path
from typing import Any

from bokeh.resources import Resources

from pacbayes.figures import html
from pacbayes.figures.canvas import as_json
from pacbayes.figures.experiment import experiment_context
from pacbayes.figures.kl_plot import kl_figure, kl_marks
from pacbayes.formats.numbers import as_text
from pacbayes.formats.presets import CONTROLS, Presets, load_presets
from pacbayes.models.experiment import Experiment
from pacbayes.models.visit import Visit

MAX_STATES = 5000
_PARTS = ("values", "sentence", "bars")


def export(out: Path, presets_file: Path | None = None) -> None:
    """Write the page. An existing file is replaced in one step, or not at all."""
    page = offline_page(load_presets(presets_file))
    try:
        with tempfile.TemporaryDirectory(dir=out.parent) as folder:
            draft = Path(folder, out.name)
            draft.write_text(page, encoding="utf-8")
            draft.replace(out)
    except OSError as error:
        raise ValueError(f"{out} cannot be written: {error.strerror}") from None


def check_state_count(presets: Presets) -> None:
    sizes = {field: len(getattr(presets, field)) for field in CONTROLS}
    count = math.prod(sizes.values())
    if count > MAX_STATES:
        factors = " × ".join(f"{size} of {field}" for field, size in sizes.items())
        raise ValueError(
            f"the presets make {count:,} combinations ({factors}), but the limit is {MAX_STATES:,}"
        )


def offline_page(presets: Presets) -> str:
    check_state_count(presets)
    choices = {field: list(getattr(presets, field)) for field in CONTROLS}
    experiment = Experiment(presets=presets)
    start = experiment_context(experiment)
    data = {
        "page": html.render("experiment.html", visit=Visit(experiment), offline=True, **start),
        "figures": {"kl": as_json(kl_figure)},
        "start": start["chosen"],
        "prior": presets.prior,
        # Each choice as its name in a link, and the numbers that stand for it too.
        "choices": {
            field: [_choice(presets, field, value) for value in choices[field]] for field in CONTROLS
        },
        "states": [_state(experiment, values) for values in itertools.product(*choices.values())],
    }
    packed = gzip.compress(json.dumps(data, separators=(",", ":"), allow_nan=False).encode(), mtime=0)
    return html.render(
        "offline.html",
        certificate=start["certificate"],
        bokeh=Resources(mode="inline", components=["bokeh"]).render_js(),
        styles=html.styles(),
        script=html.script("offline.js"),
        data=base64.b64encode(packed).decode(),
    )


def _choice(presets: Presets, field: str, value: Any) -> tuple[str, tuple[float, ...]]:
    return (value, presets.named(field)[value]) if isinstance(value, str) else (as_text(value), (value,))


def _state(experiment: Experiment, values: tuple[Any, ...]) -> dict[str, Any]:
    experiment.param.update(dict(zip(CONTROLS, values, strict=True)))
    context = experiment_context(experiment)
    parts = {part: html.render(f"{part}.html", **context) for part in _PARTS}
    return {"html": parts, "plots": {"kl": kl_marks(context["certificate"])}}
