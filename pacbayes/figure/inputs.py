"""An author's numbers, from text. The element reads its attributes by the same rules, in attributes.js."""

from collections.abc import Mapping
from typing import Any

from pacbayes.formats import numbers
from pacbayes.formats.presets import MAX_N, Presets, Vector, find_name, parse_names
from pacbayes.maths import checks
from pacbayes.maths.errors import field_error
from pacbayes.state.parsing import parse_name_or_vector

VECTORS = ("errors", "posterior", "prior")
PAPER = ("gibbs_loss", "kl_divergence")

Inputs = dict[str, Any]  # the arguments of `certify`, or of `certify_summary`


def read_paper(texts: Mapping[str, str], presets: Presets) -> Inputs:
    for field in PAPER:
        if field not in texts:
            raise field_error(field, "is missing. Give both gibbs_loss and kl_divergence")
    for field in (*VECTORS, "classifiers", "presets"):
        if field in texts:
            raise field_error(field, "cannot stand beside gibbs_loss and kl_divergence. Remove one")
    return {field: numbers.parse_number(field, texts[field]) for field in PAPER} | _sample(texts, presets)


def read_experiment(texts: Mapping[str, str], presets: Presets) -> tuple[Inputs, tuple[str, ...]]:
    """The inputs, and the classifiers' names if they have any."""
    errors = _vector("errors", texts.get("errors", presets.start["errors"]), presets)
    has_own_errors = is_own("errors", texts, presets)
    # A presets file describes the author's classifiers. The shipped presets describe other ones.
    is_described = len(errors) == len(presets.prior) and ("presets" in texts or not has_own_errors)
    uniform = (1 / len(errors),) * len(errors)

    def weights(field: str, usual: Vector) -> Vector:
        if field not in texts:
            return usual
        is_in_file = "presets" in texts and is_described and not is_own(field, texts, presets)
        if find_name(["uniform"], texts[field]) and not is_in_file:
            return uniform
        vector = _vector(field, texts[field], presets)
        checks.same_length(field, len(vector), "errors", len(errors))
        return vector

    prior = weights("prior", presets.prior if is_described else uniform)
    posterior = weights(
        "posterior", prior if has_own_errors else presets.posterior[presets.start["posterior"]]
    )
    names = presets.classifiers if is_described else ()
    if "classifiers" in texts:
        names = parse_names(texts["classifiers"])
    if names:
        checks.same_length("classifiers", len(names), "errors", len(errors))
    return {"errors": errors, "posterior": posterior, "prior": prior, **_sample(texts, presets)}, names


def offered(field: str, presets: Presets) -> Mapping[str, Any]:
    """A field's presets, by the texts on their buttons."""
    if field in VECTORS:
        return presets.named(field)
    return {numbers.format_value(value): value for value in getattr(presets, field)}


def is_own(field: str, texts: Mapping[str, str], presets: Presets) -> bool:
    """Whether the author gave this field, and not as one of its presets."""
    return field in texts and not find_name(offered(field, presets), texts[field])


def _vector(field: str, text: str, presets: Presets) -> Vector:
    value = parse_name_or_vector(field, text, presets)
    return presets.named(field)[value] if isinstance(value, str) else value


def _sample(texts: Mapping[str, str], presets: Presets) -> Inputs:
    n, delta = presets.start["n"], presets.start["delta"]
    if "n" in texts:
        n = numbers.parse_count("n", texts["n"])
    if n > MAX_N:
        raise field_error("n", f"is above the limit of {MAX_N:,}")
    if "delta" in texts:
        delta = numbers.parse_probability("delta", texts["delta"])
    return {"n": n, "delta": delta}
