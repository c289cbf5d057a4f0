"""Writes a course as one HTML file, which asks nothing of the network."""

import base64
import gzip
import json
import tempfile
from pathlib import Path

from bokeh.resources import Resources

from pacbayes.hosts.offline.course import Course
from pacbayes.hosts.offline.tables import Progress, packs
from pacbayes.hosts.offline.walk import Walk
from pacbayes.web import assets, templating
from pacbayes.web.visit import Visit

_HERE = Path(__file__).parent
HOST_SCRIPT = _HERE / "host.js"


def page(course: Course, progress: Progress = lambda key, count, frames: frames) -> str:
    texts = {
        name: json.dumps(pack, separators=(",", ":"), ensure_ascii=False)
        for name, pack in packs(course.visit(Walk), progress).items()
    }
    texts["bokeh"] = "\n".join(Resources(mode="inline", components=["bokeh"]).js_raw)
    start = course.visit(Visit)
    start.open("")
    return templating.template(Course, "offline").render(
        visit=start,
        certificate=start.experiment.certificate(),
        fingerprint=course.fingerprint,
        styles=assets.styles(course.views),
        script=assets.script(course.views, _HERE / "lookup.js"),
        packs={
            name: base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()
            for name, text in texts.items()
        },
    )


def is_current(out: Path, course: Course) -> bool:
    """Whether this file is already what `page` would give."""
    return out.is_file() and f'name="pacbayes" content="{course.fingerprint}"'.encode() in out.read_bytes()


def write(out: Path, text: str) -> None:
    """An existing file is replaced in one step, or not at all."""
    try:
        with tempfile.TemporaryDirectory(dir=out.parent) as folder:
            draft = Path(folder, out.name)
            draft.write_text(text, encoding="utf-8")
            draft.replace(out)
    except OSError as error:
        raise ValueError(f"{out} cannot be written: {error.strerror}") from None
