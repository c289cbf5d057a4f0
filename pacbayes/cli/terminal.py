"""Certificates, reports and progress, as text in a terminal."""

import re
import textwrap
from collections.abc import Iterable
from time import monotonic

import click

from pacbayes.formats import record
from pacbayes.formats.report import NO_VOTE_NOTE, POSTERIOR_NOTES, Report
from pacbayes.maths import printing
from pacbayes.maths.certificate import assumptions, rows, sentence
from pacbayes.maths.vote import VOTE_BOUNDS, VOTE_NOTE, vote_rows

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # and the bidi overrides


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
        click.echo(f"  {label:<28}" + "".join(f"{value:>16}" for value in values))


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


def printable(text: str) -> str:
    """With each control character spelt out, so that a name from a file cannot drive the terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def flags(command: click.Command) -> dict[str, str]:
    """Each field's flag: --gibbs-loss for gibbs_loss."""
    names = [flag for option in command.params for flag in option.opts if flag.startswith("--")]
    return {flag[2:].replace("-", "_"): flag for flag in names}


def print_reading(result: Report, err: bool = False) -> None:
    names = flags(click.get_current_context().command)
    for line in (
        result.read,
        *result.column_lines,
        *(caution.with_names(names) for caution in result.cautions),
    ):
        click.echo(printable(line), err=err)


def _print_heading(title: str, purpose: str) -> None:
    click.echo(f"\n{printable(title)}")
    _print_prose(record.PURPOSES[purpose])


def _print_hold_out(error: float, bound: float) -> None:
    _print_rows([("Error on these rows", printing.value(error)), ("Hold-out bound", printing.bound(bound))])


def print_report(result: Report) -> None:
    print_reading(result)
    if result.uniform_vote:
        _print_heading("The uniform vote", "uniform_vote")
        _print_hold_out(*result.uniform_vote)
        click.echo(f"\n{result.headline}")
    posterior = next(iter(result.records))
    _print_heading(f"The Gibbs classifier: {posterior.lower()} posterior, uniform prior", "gibbs")
    print_record(result.record)
    if votes := [vote_rows(each.vote) for each in result.records.values() if each.vote]:
        _print_heading("The weighted vote", "vote")
        _print_prose(*(POSTERIOR_NOTES[name] for name in result.records if name in POSTERIOR_NOTES))
        _print_rows([("", *result.records)])
        _print_rows((row[0][0], *(value for _, value in row)) for row in zip(*votes, strict=True))
        _print_prose(f"{VOTE_NOTE} They assume the same of the examples and the prior.")
        _print_prose(*(f"{label}: {origin}." for label, origin in VOTE_BOUNDS.values()), bullet="  - ")
    else:
        click.echo(f"\n{NO_VOTE_NOTE}")
    if result.best:
        _print_heading(f"The best single classifier, {result.best.name}", "best")
        _print_hold_out(result.best.error, result.best.bound)
