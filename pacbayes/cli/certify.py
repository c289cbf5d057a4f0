"""The commands that make a certificate from numbers, and the one that checks a saved one."""

from pathlib import Path
from typing import Any

import click

from pacbayes.cli import options
from pacbayes.cli.terminal import print_record
from pacbayes.formats import numbers, record


@click.command()
@options.typed("--posterior", numbers.parse_vector, "Q1,Q2,...", required=True, help="Weights that sum to 1.")
@options.typed("--errors", numbers.parse_vector, "E1,E2,...", required=True, help="Their error rates.")
@options.n
@options.delta
@options.typed("--prior", numbers.parse_vector, "P1,P2,...", help="Weights.  [default: uniform]")
@options.as_json
def certify(as_json: bool, **inputs: Any) -> None:
    """Certify a posterior over a list of classifiers."""
    print_record(record.record(inputs), as_json)


@click.command()
@options.typed("--gibbs-loss", numbers.parse_number, "Q", required=True, help="The empirical Gibbs loss.")
@options.typed("--kl-divergence", numbers.parse_number, "K", required=True, help="KL(Q‖P), in nats.")
@options.n
@options.delta
@options.typed("--draws", numbers.parse_count, "M", help="Classifiers sampled, for a Monte Carlo loss.")
@options.typed("--draws-delta", numbers.parse_probability, "D", help="δ for --draws.  [default: 0.01]")
@options.typed("--candidates", numbers.parse_count, "G", default="1", help="Priors tried, which share δ.")
@options.as_json
def certify_summary(as_json: bool, **inputs: Any) -> None:
    """Certify from a Gibbs loss and a KL, as a paper reports them."""
    if inputs["draws"] is not None:
        inputs["draws_delta"] = inputs["draws_delta"] or 0.01
    elif inputs["draws_delta"] is not None:
        raise ValueError("--draws-delta needs --draws")
    print_record(record.record(inputs), as_json)


@click.command()
@click.argument("certificate", type=options.FILE)
def verify(certificate: Path) -> None:
    """Recompute a saved certificate; exit with 1 if a value differs."""
    from pacbayes.formats import text, verification  # `text` is slow to import

    try:
        differences = verification.verify(text.decode(text.read_bytes(certificate, verification.MAX_BYTES)))
    except ValueError as error:
        raise ValueError(f"{certificate}: {error}") from None
    if differences:
        raise click.ClickException("\n  ".join([f"{certificate} does not verify:", *differences[:20]]))
    click.echo(f"{certificate} verifies: every value follows from its inputs.")
