"""The command `pacbayes export`, which writes views as one HTML file."""

from pathlib import Path

import click

from pacbayes.cli import options


@click.command()
@click.argument("out", type=options.FILE, metavar="OUT.html")
@click.option("--views", metavar="all|VIEW,...", help="The file opens on the first.  [default: experiment]")
@options.presets
@options.tour
@click.option("--script", type=options.FILE, help="Also write the script for pages that embed the file.")
def export(
    out: Path, views: str | None, presets: Path | None, tour: Path | None, script: Path | None
) -> None:
    """Write the experiment, or the whole course, as one file that needs no server or network."""
    from pacbayes.hosts.offline.contents import Contents, views_named
    from pacbayes.hosts.offline.export import HOST_SCRIPT, page, write

    if views is None:
        views = "experiment,tour" if tour else "experiment"
    named = views_named(views.removesuffix(",").split(","))
    contents = Contents(named, presets, {"tour": tour} if tour else {})
    if tour and "tour" not in (view.key for view in contents.views):
        raise ValueError("--tour is given, but --views leaves the tour out. Add tour to --views")
    for path in filter(None, (out, script)):  # now, and not after all the work
        if not path.parent.is_dir():
            raise ValueError(f"{path} cannot be written: there is no folder {path.parent}. Create it first")
    if script and script.resolve() == out.resolve():
        raise ValueError("--script names the same file as the page. Choose another file, such as pacbayes.js")
    write(out, page(contents, progress=True))
    click.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.2f} MB).")
    if script:
        write(script, HOST_SCRIPT)
        click.echo(f"Wrote {script}.")
