"""`pacbayes certify-table`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from pacbayes.cli import options
from pacbayes.cli.terminal import print_reading, print_report, printable
from pacbayes.formats.numbers import format_value
from pacbayes.formats.report import report
from pacbayes.formats.settings import Refusal, Settings
from pacbayes.maths.errors import InputError

PROGRESS_DELAY = 1  # seconds


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--label", metavar="COLUMN", help="The true classes.  [default: label, or a usual name for it]")
@click.option("--losses", is_flag=True, help="The cells are losses in [0, 1], not predictions.")
@options.repeatable("--ignore", metavar="COLUMN", help="Leave out this column.")
@options.repeatable("--where", metavar="COLUMN=VALUE", help="Use only the rows that match, as in split=test.")
@options.repeatable("--classifiers", metavar="PATTERN", help="Use only these columns, such as 'tree_*'.")
@options.repeatable("--class", "classes", metavar="NAME", help="A real class that looks missing, such as NA.")
@click.option("--optimise", is_flag=True, help="Use the posterior with the best Gibbs certificate.")
@click.option("--optimise-vote", is_flag=True, help="Use a posterior that lowers the vote's tandem bound.")
@options.delta
@options.as_json
def certify_table(
    file: Path, optimise: bool, optimise_vote: bool, delta: float, as_json: bool, **choices: Any
) -> None:
    """Certify one or several classifiers from a CSV or TSV file.

    FILE has a header, a row for each held-out example and a column for each classifier.
    """
    from tqdm import tqdm

    from pacbayes.formats import table, text

    settings = Settings(**choices)
    if settings.losses and (settings.label or settings.classes):
        flag = "--label" if settings.label else "--class"
        raise ValueError(f"{flag} and --losses cannot be used together. Losses have no true classes")
    if optimise and optimise_vote:
        raise ValueError("--optimise and --optimise-vote cannot be used together. Choose one")
    try:
        with tqdm(total=1, delay=PROGRESS_DELAY, leave=False, bar_format="Reading: {percentage:.0f}%") as bar:
            data = text.read_bytes(file, table.MAX_BYTES)
            read = table.read_table(data, settings, lambda share: bar.update(share - bar.n))
        result = report(read, delta, optimise, optimise_vote, file.name)
    except InputError as error:
        fixes = error.fixes if isinstance(error, Refusal) else ()
        commands = (f"\n\n{fix.title}:\n  {_command(fix.settings)}" for fix in fixes)
        raise InputError(f"{file}: ", *error.args, ".", *commands) from None
    except ValueError as error:
        raise ValueError(f"{file}: {error}.") from None
    if as_json:
        print_reading(result, err=True)
        click.echo(result.record.to_json())
    else:
        print_report(result)


def _command(settings: Settings) -> str:
    """The command that is running, with these settings instead, and ready to paste."""
    context = click.get_current_context()
    values = context.params | asdict(settings)
    file = str(values["file"])
    words = [f"./{file}" if file.startswith("-") else file]
    for option in context.command.params:
        flag, value = option.opts[0], values.get(str(option.name))
        if value is True:
            words.append(flag)
        elif isinstance(value, tuple):
            words.extend(word for each in value for word in (flag, each))
        elif isinstance(value, str):
            words.extend([flag, value])
        elif isinstance(value, float) and format_value(value) != option.default:
            words.extend([flag, format_value(value)])
    return f"pacbayes certify-table {' '.join(map(_quoted, words))}"


def _quoted(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"
