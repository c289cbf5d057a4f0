"""`pacbayes export`."""

from pathlib import Path

import click

from pacbayes.cli import options


@click.command()
@click.argument("out", type=options.FILE, metavar="OUT.html")
@options.presets
def export(out: Path, presets: Path | None) -> None:
    """Write the experiment as one file that needs no server or network."""
    from pacbayes.export.offline import export

    export(out, presets)
    click.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.2f} MB).")
