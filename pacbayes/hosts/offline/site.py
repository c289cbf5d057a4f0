"""The files that the embeds of a docs site share: host.js, the exported pages, and the examples' scripts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from pacbayes.hosts.offline import export
from pacbayes.hosts.offline.contents import Contents
from pacbayes.hosts.offline.embed import Embed
from pacbayes.views import VIEWS

SCRIPT = "pacbayes.js"

_computed: dict[str, str] = {}  # kept, because `mkdocs serve` deletes the files before each build


def write_site(folder: Path, embeds: Sequence[Embed], log: Callable[[str], None]) -> None:
    """Write the files that are missing or out of date."""

    def update(name: str, contents: Contents, compute: Callable[[Contents], str]) -> None:
        if contents.fingerprint in _read(folder / name):
            return
        if (key := name + contents.fingerprint) not in _computed:
            log(f"computing {', '.join(view.key for view in contents.views)} for {name}")
            _computed[key] = compute(contents)
        export.write(folder / name, _computed[key])

    folder.mkdir(exist_ok=True)
    export.write(folder / SCRIPT, export.HOST_SCRIPT)
    for name, contents in {embed.contents.name: embed.contents for embed in embeds}.items():
        keys = {embed.contents.views[0].key for embed in embeds if embed.contents.name == name}
        # `mkdocs build --dirty` reads only the changed pages, and the other pages still need their views.
        keys.update(re.findall(r'id="pack:view:(\w+)"', _read(folder / name)))
        update(name, replace(contents, views=tuple(view for view in VIEWS if view.key in keys)), export.page)
    for example in filter(None, (embed.example for embed in embeds)):
        update(f"pacbayes-example-{example.example_id}.js", example, export.example_script)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8") if file.is_file() else ""
