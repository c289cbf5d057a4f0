"""Export views as one HTML file that needs no server and no network."""

import base64
import gzip
import json
import tempfile
from pathlib import Path

from bokeh.resources import Resources

from pacbayes.hosts.offline.contents import Contents
from pacbayes.hosts.offline.recorder import Recorder
from pacbayes.hosts.offline.tables import Progress, packs
from pacbayes.web import assets, templating
from pacbayes.web.visit import Visit

_HERE = Path(__file__).parent
HOST_SCRIPT = _HERE / "host.js"


def page(contents: Contents, progress: Progress = lambda key, count, frames: frames) -> str:
    texts = {
        name: json.dumps(pack, separators=(",", ":"), ensure_ascii=False)
        for name, pack in packs(contents.visit(Recorder), progress).items()
    }
    texts["bokeh"] = "\n".join(Resources(mode="inline", components=["bokeh"]).js_raw)
    start = contents.visit(Visit)
    start.open("")
    return templating.template(Contents, "offline").render(
        visit=start,
        certificate=start.experiment.certificate(),
        fingerprint=contents.fingerprint,
        styles=assets.styles(contents.views),
        script=assets.script(contents.views, _HERE / "lookup.js"),
        packs={
            name: base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()
            for name, text in texts.items()
        },
    )


def is_current(out: Path, contents: Contents) -> bool:
    """Whether this file is already what `page` would give."""
    return out.is_file() and f'name="pacbayes" content="{contents.fingerprint}"'.encode() in out.read_bytes()


def write(out: Path, text: str) -> None:
    """An existing file is replaced in one step, or not at all."""
    try:
        with tempfile.TemporaryDirectory(dir=out.parent) as folder:
            draft = Path(folder, out.name)
            draft.write_text(text, encoding="utf-8")
            draft.replace(out)
    except OSError as error:
        raise ValueError(f"{out} cannot be written: {error.strerror}") from None
