"""`pacbayes certify-table`."""

import shlex
from pathlib import Path
from typing import Any

import click

from pacbayes.cli import options
from pacbayes.cli.terminal import Progress, print_reading, print_report, printable
from pacbayes.formats.columns import DoubtfulColumns, Settings
from pacbayes.formats.report import report
from pacbayes.maths.errors import InputError


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        return super().parse_args(ctx, args)


@click.command(cls=_Command)
@click.argument("file", type=options.FILE)
@click.option(
    "--label", metavar="COLUMN", help="The column of true classes.  [default: label, or a usual name for it]"
)
@click.option("--losses", is_flag=True, help="The cells are losses in [0, 1], not predictions.")
@click.option("--ignore", metavar="COLUMN", multiple=True, help="A column that is no classifier. Repeatable.")
@click.option(
    "--classifiers",
    metavar="PATTERN",
    multiple=True,
    help="Use only these columns: a name, or a pattern such as 'tree_*'. Repeatable.",
)
@click.option(
    "--class",
    "classes",
    metavar="NAME",
    multiple=True,
    help="A real class that looks like a missing value, such as NA. Repeatable.",
)
@click.option("--optimise", is_flag=True, help="Use the posterior with the best Gibbs certificate.")
@click.option("--optimise-vote", is_flag=True, help="Use a posterior that lowers the vote's tandem bound.")
@options.delta
@options.as_json
def certify_table(
    file: Path, optimise: bool, optimise_vote: bool, delta: float, as_json: bool, **choices: Any
) -> None:
    """Certify an ensemble from a CSV or TSV file.

    FILE has a header, a row for each held-out example and a column for each classifier.
    """
    from pacbayes.formats import table, text

    settings = Settings(**choices)
    if settings.losses and (settings.label or settings.classes):
        flag = "--label" if settings.label else "--class"
        raise ValueError(f"{flag} and --losses exclude each other: a table of losses has no true classes")
    if optimise and optimise_vote:
        raise ValueError("--optimise and --optimise-vote exclude each other: a certificate has one posterior")
    progress = Progress()
    try:
        read = table.read_table(text.read_bytes(file, table.MAX_BYTES), settings, progress)
        result = report(read, delta, optimise, optimise_vote)
    except InputError as error:
        remedy = _without(error.columns) if isinstance(error, DoubtfulColumns) else ""
        raise InputError(f"{file}: ", *error.args, remedy) from None
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    finally:
        progress.end()
    if as_json:
        print_reading(result, err=True)
        click.echo(result.record.to_json())
    else:
        print_report(result)


def _without(columns: tuple[str, ...]) -> str:
    """The command as it was typed, and ready to paste, with these columns left out."""
    ignored = [word for name in columns for word in ("--ignore", name)]
    typed = click.get_current_context().meta["typed"]
    end = typed.index("--") if "--" in typed else len(typed)
    words = map(_quoted, [*typed[:end], *ignored, *typed[end:]])
    return f". To leave them all out:\n  pacbayes certify-table {' '.join(words)}"


def _quoted(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"
