"""Certificates, reports and progress, as text in a terminal."""

import textwrap
from collections.abc import Iterable
from time import monotonic

import click

from pacbayes.formats import record
from pacbayes.formats.report import NO_VOTE_NOTE, OPTIMISED_NOTE, Report
from pacbayes.maths import printing
from pacbayes.maths.certificate import assumptions, rows, sentence
from pacbayes.maths.vote import VOTE_BOUNDS, VOTE_NOTE, vote_rows


class Progress:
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


def print_record(result: record.Record, as_json: bool = False) -> None:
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


def print_report(result: Report) -> None:
    posterior = next(iter(result.records)).lower()
    click.echo("\n".join([result.read, *result.cautions]))
    click.echo(f"\nThe Gibbs classifier: {posterior} posterior, uniform prior")
    print_record(result.record)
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
