"""`pacbayes serve`."""

from pathlib import Path
from typing import Any

import click

from pacbayes.cli import options


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=5006, show_default=True, metavar="N")
@click.option("--share", is_flag=True, help="Let anyone on the local network open the page.")
@options.presets
@options.tour
@click.option("--no-show", is_flag=True, help="Do not open a browser.")
@click.option(
    "--public-host",
    envvar="PACBAYES_PUBLIC_HOST",
    show_envvar=True,
    multiple=True,
    metavar="HOST[:PORT]",
    help="What visitors type, if that is a proxy's or a container's address. Repeatable.",
)
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Server processes.  [default: 2 on Linux with several cores, else 1]",
)
def serve(no_show: bool, tour: Path | None, **settings: Any) -> None:
    """Run the app, for this computer alone unless you --share it."""
    from pacbayes.hosts.server.stopping import stop_on_signals

    stop_on_signals()  # before the slow imports
    from pacbayes.hosts.server.run import run

    run(show=not no_show, files={"tour": tour}, **settings)
