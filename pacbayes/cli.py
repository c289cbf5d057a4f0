"""The `pacbayes` command. Each subcommand imports what only it needs, so that `certify` starts fast."""

import io
import sys
import textwrap

from collections.abc import Callable, Iterable
from pathlib import Path
from time import monotonic
from typing import Any

import click

from pacbayes.files import numbers, record
from pacbayes.files.report import NO_VOTE_NOTE, OPTIMISED_NOTE, Report, report
from pacbayes.maths import printing
from pacbayes.maths.certificate import assumptions, rows, sentence
from pacbayes.maths.vote import VOTE_BOUNDS, VOTE_NOTE, vote_rows


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows would otherwise have no δ
        try:
            return super().invoke(ctx)
        except ValueError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


def _typed(flag: str, parse: Callable[[str, str], Any], metavar: str, **settings: Any) -> Any:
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
    _print_record(record.record(inputs), as_json)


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
    _print_record(record.record(inputs), as_json)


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
    progress = _Progress()
    try:
        data = text.read_bytes(file, table.MAX_BYTES)
        read = table.read_table(data, None if losses else label or "label", ignore, progress)
        result = report(read, delta, optimise)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    finally:
        progress.end()
    if as_json:
        click.echo(result.read, err=True)
        click.echo(result.record.to_json())
    else:
        _print_report(result)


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


class _Progress:
    """A percentage on standard error, once a second, so that a short run shows none."""

    def __init__(self) -> None:
        self.started = self.shown = monotonic()

    def __call__(self, share: float) -> None:
        if monotonic() - self.shown > 1:
            self.shown = monotonic()
            click.echo(f"\rReading: {share:.0%}", err=True, nl=False)

    def end(self) -> None:
        if self.shown > self.started:
            click.echo(err=True)


def _print_rows(table: Iterable[tuple[str, ...]]) -> None:
    for label, *values in table:
        click.echo(f"  {label:<28}" + "".join(f"{value:>13}" for value in values))


def _print_prose(*paragraphs: str, bullet: str = "") -> None:
    for paragraph in paragraphs:
        click.echo(textwrap.fill(paragraph, 100, initial_indent=bullet, subsequent_indent=" " * len(bullet)))


def _print_record(result: record.Record, as_json: bool = False) -> None:
    c = result.certificate
    if as_json:
        click.echo(result.to_json())
        return
    sampled = (
        [] if c.sampled_loss is None else [(f"Loss over {c.draws:,} draws", printing.value(c.sampled_loss))]
    )
    _print_rows([*sampled, *rows(c)])
    click.echo(f"\n{sentence(c)}\nThis assumes:")
    _print_prose(*assumptions(c), bullet="  - ")


def _print_report(result: Report) -> None:
    click.echo(
        f"{result.read}\n\nThe Gibbs classifier: {next(iter(result.records)).lower()} posterior, uniform prior"
    )
    _print_record(result.record)
    click.echo("\nThe majority vote")
    votes = [vote_rows(each.vote) for each in result.records.values() if each.vote]
    if len(result.records) > 1:
        _print_prose(OPTIMISED_NOTE)
    if votes:
        _print_rows([("", *result.records)])
        _print_rows((row[0][0], *(value for _, value in row)) for row in zip(*votes, strict=True))
        _print_prose(f"{VOTE_NOTE} They assume the same of the examples and the prior.")
        _print_prose(*(f"{label}: {origin}." for label, origin in VOTE_BOUNDS.values()), bullet="  - ")
    else:
        _print_prose(NO_VOTE_NOTE)
    if result.best:
        name, error, bound = result.best
        click.echo(f"\nThe best single classifier, {name}, with δ shared among all")
        _print_rows(
            [("Error on these rows", printing.value(error)), ("Hold-out bound", printing.bound(bound))]
        )
