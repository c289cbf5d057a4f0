"""The `pacbayes` command. Each subcommand imports what only it needs, so that `certify` starts fast."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from pacbayes.cli.terminal import Progress, print_record, print_report
from pacbayes.files import numbers, record
from pacbayes.files.report import report

Command = TypeVar("Command", bound=Callable[..., Any])


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows would otherwise have no δ
        try:
            return super().invoke(ctx)
        except ValueError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


def _typed(
    flag: str, parse: Callable[[str, str], Any], metavar: str, **settings: Any
) -> Callable[[Command], Command]:
    def read(_: click.Context, option: click.Parameter, text: str | None) -> Any:
        return None if text is None else parse(str(option.name), text)

    return click.option(flag, callback=read, metavar=metavar, type=str, show_default=True, **settings)


_FILE = click.Path(dir_okay=False, path_type=Path)
_n = _typed("--n", numbers.parse_count, "N", required=True, help="Examples that the prior never saw.")
_delta = _typed("--delta", numbers.parse_probability, "D", default="0.05", help="Failure probability δ.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON that `pacbayes verify` can check.")
_presets = click.option("--presets", type=_FILE, help="Your own copy of presets.yaml.")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pacbayes", prog_name="pacbayes")
def main() -> None:
    """See, teach and compute PAC-Bayes certificates."""


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), default=5006, show_default=True, metavar="N")
@click.option("--share", is_flag=True, help="Let anyone on the local network open the page.")
@_presets
@click.option("--tour", type=_FILE, help="Your own copy of tour.yaml.")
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
def serve(no_show: bool, **settings: Any) -> None:
    """Run the app, for this computer alone unless you --share it."""
    from pacbayes.server.run import run

    run(show=not no_show, **settings)


@main.command()
@_typed("--posterior", numbers.parse_vector, "Q1,Q2,...", required=True, help="Weights that sum to 1.")
@_typed("--errors", numbers.parse_vector, "E1,E2,...", required=True, help="Each classifier's error rate.")
@_n
@_delta
@_typed("--prior", numbers.parse_vector, "P1,P2,...", help="Weights that sum to 1.  [default: uniform]")
@_json
def certify(as_json: bool, **inputs: Any) -> None:
    """Certify a posterior over a list of classifiers."""
    print_record(record.record(inputs), as_json)


@main.command()
@_typed("--gibbs-loss", numbers.parse_number, "Q", required=True, help="The empirical Gibbs loss.")
@_typed("--kl-divergence", numbers.parse_number, "K", required=True, help="KL(Q‖P), in nats.")
@_n
@_delta
@_typed("--draws", numbers.parse_count, "M", help="Classifiers sampled, if the loss is a Monte Carlo mean.")
@_typed("--draws-delta", numbers.parse_probability, "D", help="The δ spent on --draws.  [default: 0.01]")
@_json
def certify_summary(as_json: bool, **inputs: Any) -> None:
    """Certify from a Gibbs loss and a KL, as a paper reports them."""
    if inputs["draws"] is not None:
        inputs["draws_delta"] = inputs["draws_delta"] or 0.01
    elif inputs["draws_delta"] is not None:
        raise ValueError("--draws-delta needs --draws")
    print_record(record.record(inputs), as_json)


@main.command()
@click.argument("file", type=_FILE)
@click.option("--label", metavar="COLUMN", help="The column of true classes.  [default: label]")
@click.option("--losses", is_flag=True, help="The cells are losses in [0, 1], not predictions.")
@click.option("--ignore", metavar="COLUMN", multiple=True, help="A column that is no classifier. Repeatable.")
@click.option("--optimise", is_flag=True, help="Use the posterior with the best Gibbs certificate.")
@_delta
@_json
def certify_table(
    file: Path,
    label: str | None,
    losses: bool,
    ignore: list[str],
    optimise: bool,
    delta: float,
    as_json: bool,
) -> None:
    """Certify an ensemble from a CSV or TSV file.

    FILE has a header, a row for each held-out example and a column for each classifier.
    """
    from pacbayes.files import table, text

    if losses and label:
        raise ValueError("--label and --losses exclude each other: a table of losses has no true classes")
    progress = Progress()
    try:
        data = text.read_bytes(file, table.MAX_BYTES)
        read = table.read_table(data, None if losses else label or "label", ignore, progress)
        result = report(read, delta, optimise)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    finally:
        progress.end()
    if as_json:
        click.echo("\n".join([result.read, *result.cautions]), err=True)
        click.echo(result.record.to_json())
    else:
        print_report(result)


@main.command()
@click.argument("certificate", type=_FILE)
def verify(certificate: Path) -> None:
    """Recompute a saved certificate; exit with 1 if a value differs."""
    from pacbayes.files import text

    try:
        differences = record.verify(text.decode(text.read_bytes(certificate, record.MAX_BYTES)))
    except ValueError as error:
        raise ValueError(f"{certificate}: {error}") from None
    if differences:
        raise click.ClickException("\n  ".join([f"{certificate} does not verify:", *differences[:20]]))
    click.echo(f"{certificate} verifies: every value follows from its inputs.")


@main.command()
@click.argument("out", type=_FILE, metavar="OUT.html")
@_presets
def export(out: Path, presets: Path | None) -> None:
    """Write the experiment as one file that needs no server or network."""
    from pacbayes.export.offline import export

    export(out, presets)
    click.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.2f} MB).")
