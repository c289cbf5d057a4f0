"""The files that the embeds of a docs site share: host.js, the exported pages, and the examples' scripts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pacbayes.hosts.offline import export
from pacbayes.hosts.offline.contents import Contents
from pacbayes.hosts.offline.embed import Embed
from pacbayes.views import VIEWS

SCRIPT = "pacbayes.js"


def site_pages(embeds: Sequence[Embed], earlier: Path | None = None) -> list[Contents]:
    """One for each set of files, with the views that the embeds use. It also keeps the views of its file
    in the folder `earlier`, for a build that has not read every page."""
    pages = {embed.contents.name: embed.contents for embed in embeds}
    for name, contents in pages.items():
        keys = {embed.contents.views[0].key for embed in embeds if embed.contents.name == name}
        if earlier and (earlier / name).is_file():
            keys.update(export.views_in(earlier / name))
        pages[name] = replace(contents, views=tuple(view for view in VIEWS if view.key in keys))
    return list(pages.values())


def write_site(
    folder: Path,
    embeds: Sequence[Embed],
    log: Callable[[str], None],
    built: Mapping[str, str],
    *,
    partial: bool = False,
) -> dict[str, str]:
    """Write the files that are not current. Returns their texts, which a later call can reuse as `built`."""
    folder.mkdir(exist_ok=True)
    export.write(folder / SCRIPT, export.HOST_SCRIPT.read_text(encoding="utf-8"))
    pages = {contents.name: contents for contents in site_pages(embeds, folder if partial else None)}
    examples = {
        f"pacbayes-example-{each.example.example_id}.js": each.example for each in embeds if each.example
    }
    texts = {}
    for name, contents in (pages | examples).items():
        if export.is_current(folder / name, contents):
            continue
        if not (text := built.get(contents.fingerprint)):
            log(f"computing {', '.join(view.key for view in contents.views)} for {name}")
            text = export.page(contents) if name in pages else export.example_script(contents)
        texts[contents.fingerprint] = text
        export.write(folder / name, text)
    return texts
