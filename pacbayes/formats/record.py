"""A certificate as JSON, format 1. It is always computed from its `inputs`, so `verify` is the same path."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from pacbayes.learning.record import expected_fields
from pacbayes.maths import checks
from pacbayes.maths.certificate import THEOREM, Certificate, assumptions, certify, certify_summary
from pacbayes.maths.holdout import class_bounds, holdout_bound
from pacbayes.maths.vote import VOTE_BOUNDS, PairStatistics, VoteCertificate, bound_vote

FORMAT = 1
MAX_BYTES = 2**26
TOLERANCE = 1e-9
_PROSE = ("inputs", "purposes", "theorem", "assumptions")  # the wording may change, but not the values

# What each part of a table's certificate is for.
PURPOSES = {
    "uniform_vote": "Quote this if you predict by a vote with equal weights. That vote was fixed before "
    "these rows, so the hold-out bound covers it, and is usually the tightest. A tie counts as an error.",
    "gibbs": "Quote this if you draw one classifier from the posterior for each prediction. It holds for "
    "every posterior, even one chosen on these rows.",
    "vote": "Quote one of these if you chose the vote's weights on these rows, which a hold-out bound "
    "does not allow.",
    "best": "Quote this if you keep only the classifier that did best on these rows. All share δ, which "
    "pays for that choice.",
}


class UniformVote(NamedTuple):
    error: float
    holdout_bound: float


class Best(NamedTuple):
    """The classifier with the fewest mistakes. It is picked on these rows, so all m share δ."""

    name: str
    error: float
    holdout_bound: float


class ClassBound(NamedTuple):
    name: str
    rows: int
    mistakes: int
    bound: float


class Record(NamedTuple):
    inputs: Mapping[str, Any]
    certificate: Certificate
    vote: VoteCertificate | None = None
    uniform_vote: UniformVote | None = None
    best: Best | None = None
    classes: tuple[ClassBound, ...] = ()

    def fields(self) -> dict[str, Any]:
        c, vote = self.certificate, self.vote
        parts = {"uniform_vote": self.uniform_vote, "best": self.best}
        fields: dict[str, Any] = {"format": FORMAT} | {key: p._asdict() for key, p in parts.items() if p}
        if self.classes:
            fields["class_risks"] = {each.name: each.bound for each in self.classes}
        fields |= {"inputs": self.inputs, **asdict(c)}
        fields |= {"confidence": c.confidence, "is_vacuous": c.is_vacuous}
        if "sha256" in self.inputs:
            bounds = {key: getattr(vote, key, None) for key in ("vote_error", *VOTE_BOUNDS)}
            fields["vote"] = vote and {"posterior": vote.posterior.tolist(), **bounds}
        if self.uniform_vote:
            fields["purposes"] = PURPOSES
        return fields | {"theorem": THEOREM, "assumptions": [*assumptions(c), *(vote.notes if vote else ())]}

    def to_json(self) -> str:
        def strict(fields: Mapping[str, Any]) -> dict[str, Any]:
            return {key: "inf" if value == math.inf else value for key, value in fields.items()}

        return json.dumps(strict(self.fields()) | {"inputs": strict(self.inputs)}, indent=2, allow_nan=False)


def record(inputs: Mapping[str, Any]) -> Record:
    """Certify the arguments of `certify`, those of `certify_summary`, or the statistics of a table."""
    n, delta = inputs["n"], inputs["delta"]
    if "gibbs_loss" in inputs:
        divergence = math.inf if inputs["kl_divergence"] == "inf" else inputs["kl_divergence"]
        draws = {key: inputs[key] for key in ("draws", "draws_delta") if inputs.get(key) is not None}
        return Record(inputs, certify_summary(inputs["gibbs_loss"], divergence, n, delta, **draws))

    gibbs = certify(inputs["posterior"], inputs["errors"], n, delta, prior=inputs.get("prior"))
    if inputs.get("tandem_loss") is None:
        return Record(inputs, gibbs)
    tandem_loss = checks.number("tandem_loss", inputs["tandem_loss"], 1)
    disagreement = checks.number("disagreement", inputs["disagreement"], 0.5 + TOLERANCE)
    # E[W²] + E[W(1 − W)] = E[W], so one of the two cannot be edited on its own.
    if not math.isclose(tandem_loss + disagreement / 2, gibbs.gibbs_loss, rel_tol=TOLERANCE, abs_tol=1e-300):
        raise Inconsistent("tandem_loss + disagreement/2 is not the gibbs_loss of posterior and errors")
    posterior = checks.weights("posterior", inputs["posterior"])
    # A vote errs only where W ≥ ½, and there 2W and 4W² are both 1 or more.
    mistakes = _mistakes(inputs, "vote_mistakes", gibbs.n, min(2 * gibbs.gibbs_loss, 4 * tandem_loss))
    mean_error = float(checks.vector("errors", inputs["errors"]).mean())
    uniform = _mistakes(inputs, "uniform_vote_mistakes", gibbs.n, 2 * mean_error)
    if None not in (mistakes, uniform) and mistakes != uniform and posterior.min() == posterior.max():
        raise Inconsistent("the posterior is uniform, but uniform_vote_mistakes is not vote_mistakes")
    error = None if mistakes is None else mistakes / gibbs.n
    pairs = PairStatistics(tandem_loss, min(disagreement, 0.5), gibbs.n)
    vote = replace(bound_vote(gibbs, posterior, pairs), vote_error=error)
    uniform_vote = None if uniform is None else UniformVote(uniform / n, holdout_bound(uniform, n, delta))
    if "table" not in inputs:  # an older file, which has neither of the last two parts
        return Record(inputs, gibbs, vote, uniform_vote)
    return Record(inputs, gibbs, vote, uniform_vote, _best(inputs, gibbs), _classes(inputs, gibbs))


def _best(inputs: Mapping[str, Any], gibbs: Certificate) -> Best | None:
    errors, names = checks.vector("errors", inputs["errors"]), inputs["classifiers"]
    if not isinstance(names, list) or len(names) != errors.size:
        raise Inconsistent("classifiers must have one name for each entry of errors")
    winner = int(errors.argmin())
    mistakes = round(errors[winner] * gibbs.n)
    if not math.isclose(mistakes, errors[winner] * gibbs.n, rel_tol=TOLERANCE):
        raise Inconsistent(f"errors[{winner}] is not a whole number of mistakes divided by n")
    if errors.size == 1 and mistakes != inputs.get("uniform_vote_mistakes"):
        raise Inconsistent("there is one classifier, but uniform_vote_mistakes is not its mistakes")
    share = gibbs.delta if errors.size == 1 else math.nextafter(gibbs.delta / errors.size, 0)
    return Best(names[winner], mistakes / gibbs.n, holdout_bound(mistakes, gibbs.n, share)) if share else None


def _classes(inputs: Mapping[str, Any], gibbs: Certificate) -> tuple[ClassBound, ...]:
    counts = inputs.get("classes", {})
    if not isinstance(counts, dict) or not all(isinstance(each, dict) for each in counts.values()):
        raise ValueError("inputs: classes must give the rows and the mistakes of each class")
    rows = [checks.count("rows", each["rows"]) for each in counts.values()]
    mistakes = [checks.count("mistakes", each["mistakes"], least=0) for each in counts.values()]
    if not counts:
        return ()
    if (sum(rows), sum(mistakes)) != (gibbs.n, inputs.get("vote_mistakes")):
        raise Inconsistent("the rows and mistakes in classes do not add up to n and vote_mistakes")
    if any(wrong > size for wrong, size in zip(mistakes, rows, strict=True)):
        raise Inconsistent("one of the classes has more mistakes than rows")
    return tuple(map(ClassBound, counts, rows, mistakes, class_bounds(mistakes, rows, gibbs.delta)))


def _mistakes(inputs: Mapping[str, Any], key: str, n: int, most: float) -> int | None:
    if inputs.get(key) is None:
        return None
    mistakes = checks.count(key, inputs[key], least=0)
    if mistakes > n:
        raise Inconsistent(f"{key} is {mistakes}, which is more than the {n} rows")
    if mistakes / n > most * (1 + TOLERANCE):
        raise Inconsistent(f"{key} is {mistakes}, which is more than the errors allow")
    return mistakes


class Inconsistent(ValueError):
    """The inputs are each valid, but no table has them all."""


def verify(text: str) -> list[str]:
    """Each saved value that is not what the saved inputs give. ValueError if the text is no certificate."""
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the file is not JSON: {error}") from None
    if not isinstance(saved, dict) or "format" not in saved or not isinstance(saved.get("inputs"), dict):
        raise ValueError('the file is not a saved certificate: it needs the keys "format" and "inputs"')
    if saved["format"] != FORMAT:
        raise ValueError(f"format is {saved['format']!r}, but this version of pacbayes reads format {FORMAT}")
    try:
        is_model = "method" in saved["inputs"]  # saved by ModelCertificate.to_json()
        fresh = expected_fields(saved) if is_model else record(saved["inputs"]).fields()
    except KeyError as error:
        raise ValueError(f"the key {error} is missing from the saved certificate") from None
    except Inconsistent as error:
        return [f"inputs: {error}"]
    fresh = dict.fromkeys(("vote", "uniform_vote", "best", "class_risks")) | fresh  # so an added bound fails
    return [d for key in fresh if key not in _PROSE for d in _differences(key, saved.get(key), fresh[key])]


def _differences(name: str, saved: Any, fresh: Any) -> list[str]:
    if isinstance(fresh, dict) and isinstance(saved, dict):
        keys = fresh | saved
        return [d for key in keys for d in _differences(f"{name}.{key}", saved.get(key), fresh.get(key))]
    if isinstance(fresh, list) and isinstance(saved, list) and len(saved) == len(fresh):
        return [d for i, value in enumerate(fresh) for d in _differences(f"{name}[{i}]", saved[i], value)]
    if isinstance(fresh, float) and type(saved) in (int, float) and abs(saved) < 1e308:
        same = math.isclose(saved, fresh, rel_tol=TOLERANCE)
    else:
        same = saved == ("inf" if fresh == math.inf else fresh)
    return [] if same else [f"{name} is {json.dumps(saved):.60}, but the inputs give {json.dumps(fresh):.60}"]
