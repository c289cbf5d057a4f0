"""What a figure says at first, as plain text. The element says the same, which a browser test checks."""

import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Context, Decimal

from pacbayes.figure.inputs import VECTORS
from pacbayes.figure.options import VALUES, Figure
from pacbayes.maths.certificate import printed
from pacbayes.maths.printing import confidence_percent, risk_percent

_CONTROL_OF = {"gibbs_loss": "errors", "kl_divergence": "posterior"}  # for a paper's numbers


def number(value: float, digits: int = 6) -> str:
    """As JavaScript writes it."""
    if value == float("inf"):
        return "∞"
    rounded = Context(digits, ROUND_HALF_UP).normalize(Decimal(value))
    return f"{rounded:f}" if rounded == 0 or -7 < rounded.adjusted() < 21 else f"{rounded:e}"


def percent(share: float, digits: int = 3) -> str:
    """With more digits where it would else read 100%."""
    text = f"{number(100 * share, digits)}%"
    return percent(share, digits + 1) if text == "100%" and share < 1 - 1e-9 else text


def input_texts(figure: Figure, field: str) -> list[str]:
    """One text for each classifier, or only one. An exercise has enough digits to work from."""
    values = figure.inputs[field] if field in VECTORS else [figure.inputs[field]]
    if field in (*VECTORS, "gibbs_loss"):
        return [percent(value, 6 if figure.ask else 3) for value in values]
    return [str(value) if field == "n" else number(value) for value in values]


def shown_inputs(figure: Figure) -> list[str]:
    if figure.ask or "inputs" in figure.show:
        return list(figure.inputs)
    return [field for field in figure.inputs if _CONTROL_OF.get(field, field) in figure.controls]


def classifier_names(figure: Figure) -> list[str]:
    numbers = range(1, len(figure.inputs["errors"]) + 1)
    return list(figure.names) or [figure.say("classifier", number=each) for each in numbers]


def values(figure: Figure) -> dict[str, str]:
    """Those of the four values that show. One that the reader must work out is empty."""
    shown = printed(figure.certificate) if "values" in figure.show else {}
    if not figure.ask:
        return shown
    stated = {name: text for name, text in shown.items() if name not in (*figure.secret, *figure.inputs)}
    return stated | {name: "" for name in VALUES if name in figure.ask}


def steps(figure: Figure) -> dict[str, str]:
    """For each value, its formula and then the same with numbers."""
    if figure.ask or "steps" not in figure.show:
        return {}
    workings = {}
    if "errors" in figure.inputs:
        columns = ([number(value) for value in figure.inputs[field]] for field in VECTORS)
        rows = list(zip(*columns, strict=True))
        workings["gibbs_loss"] = " + ".join(f"{q} × {error}" for error, q, _ in rows)
        workings["kl_divergence"] = " + ".join("0" if q == "0" else f"{q} ln({q}/{p})" for _, q, p in rows)
    loss, divergence, budget, _ = printed(figure.certificate).values()
    n, delta = figure.certificate.n, number(figure.certificate.delta)
    workings["budget"] = f"({divergence} + ln(2√{n}/{delta}))/{n}"
    workings["upper_risk"] = f"max {{p : kl({loss}‖p) ≤ {budget}}}"
    # A line breaks only before a + or an =.
    unbroken = {name: re.sub(" (?![+=])", "\u00a0", f" = {working}") for name, working in workings.items()}
    return {name: figure.say(f"step_{name}") + working for name, working in unbroken.items()}


def sentence(figure: Figure) -> str:
    if figure.ask or "sentence" not in figure.show:
        return ""
    risk = risk_percent(figure.certificate.upper_risk)
    key = "nearly_vacuous" if risk == "100%" else "sentence"
    if figure.certificate.is_vacuous:
        key = "vacuous"
    return figure.say(key, confidence=confidence_percent(figure.certificate.delta), risk=risk)


def table(figure: Figure) -> list[list[str]]:
    """For paper: a row of headings, and one for each classifier. The prior is a column, not a mark."""
    shown = shown_inputs(figure)
    fields = [field for field in VECTORS if field in shown or (field == "prior" and "posterior" in shown)]
    if not fields:
        return []
    columns = [[figure.say(field), *input_texts(figure, field)] for field in fields]
    return [list(row) for row in zip(["", *classifier_names(figure)], *columns, strict=True)]


def input_lines(figure: Figure) -> list[str]:
    """The inputs that are not in the table."""
    fields = [field for field in shown_inputs(figure) if field not in VECTORS]
    return [f"{figure.say(field)}: {input_texts(figure, field)[0]}" for field in fields]


def result_lines(figure: Figure) -> list[str]:
    lines = [figure.say("task")] if figure.ask else []
    lines += [f"{figure.say(name)}: {text or '_' * 12}" for name, text in values(figure).items()]
    lines += [f"{step} = {printed(figure.certificate)[name]}" for name, step in steps(figure).items()]
    return [*lines, sentence(figure)] if sentence(figure) else lines


def find_value(reference: str, figures: Mapping[str, Figure]) -> tuple[str, str, str]:
    """For a reference such as spam.upper_risk: the figure's name, the rest, and the text at first."""
    names = [name for name in figures if reference.lower().startswith(f"{name.lower()}.")]
    if not names:
        known = f"The names on this page are {', '.join(figures)}" if figures else "No figure here has a name"
        raise ValueError(f"{reference!r} must be a figure's name and a value, as in spam.upper_risk. {known}")
    name = max(names, key=len)
    quantity = reference[len(name) + 1 :]
    texts = _quantities(figures[name])
    if quantity not in texts:
        raise ValueError(f"{name} has no value {quantity!r}. Choose from {', '.join(texts)}")
    return name, quantity, texts[quantity]


def _quantities(figure: Figure) -> dict[str, str]:
    """All that <pac-bayes-value> can show."""
    certificate = figure.certificate
    texts = printed(certificate) | {"upper_risk": risk_percent(certificate.upper_risk)}
    texts |= dict.fromkeys(figure.secret, "?") | {"confidence": confidence_percent(certificate.delta)}
    for field in figure.inputs:
        entries = input_texts(figure, field)
        texts.setdefault(field, ", ".join(entries))
        if field in VECTORS:
            texts |= {f"{field}.{key}": text for key, text in enumerate(entries, 1)}
            texts |= {f"{field}.{key}": text for key, text in zip(figure.names, entries, strict=False)}
    return texts
