"""`pacbayes certify-table`."""

from pathlib import Path

import click

from pacbayes.cli import options
from pacbayes.cli.terminal import Progress, print_report
from pacbayes.formats.report import report


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--label", metavar="COLUMN", help="The column of true classes.  [default: label]")
@click.option("--losses", is_flag=True, help="The cells are losses in [0, 1], not predictions.")
@click.option("--ignore", metavar="COLUMN", multiple=True, help="A column that is no classifier. Repeatable.")
@click.option("--optimise", is_flag=True, help="Use the posterior with the best Gibbs certificate.")
@options.delta
@options.as_json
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
    from pacbayes.formats import table, text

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
