"""A `ModelCertificate` as JSON, and the values that `pacbayes verify` expects to find in such a file."""

import hashlib
import json
import math
from dataclasses import replace
from importlib.metadata import version
from typing import Any, get_args

from pacbayes.learning.result import Method, ModelCertificate, from_gibbs
from pacbayes.maths import checks
from pacbayes.maths.certificate import Certificate, certify_summary
from pacbayes.maths.holdout import holdout_bound
from pacbayes.maths.vote import VOTE_BOUNDS, PairStatistics, VoteCertificate, bound_vote, least_vote_bound

_COPIED = "method", "n", "delta", "candidates", "mistakes", "class_sizes", "class_mistakes"
_OLD_VOTE_NOTE = (
    "An earlier release made this certificate, and kept no statistics of pairs of members. So only the "
    "first-order bound on the vote is recorded. Call certify_model again to record the other two."
)


def to_json(certificate: ModelCertificate) -> str:
    gibbs, vote, notes = certificate.gibbs, certificate.vote, certificate.notes
    inputs = {key: getattr(certificate, key) for key in _COPIED}
    inputs["classes"] = [str(name) for name in certificate.classes]
    if gibbs:
        inputs["gibbs_loss"] = gibbs.gibbs_loss
        inputs["kl_divergence"] = "inf" if gibbs.kl_divergence == math.inf else gibbs.kl_divergence
    if vote:
        inputs |= {"posterior": vote.posterior.tolist(), **vote.pairs._asdict()}
        if not vote.pairs.pair_n and min(vote.tandem, vote.c_bound) < 1:
            notes = (*notes, _OLD_VOTE_NOTE)
    fresh = _certify(inputs)
    sentence = str(replace(certificate, model_risk=fresh.model_risk))
    saved = {"sentence": sentence, **_bounds(fresh), "inputs": inputs, "notes": notes}
    saved = {"format": 1, "version": version("pacbayes"), **saved}
    return json.dumps(saved | {"checksum": _checksum(saved)}, indent=2, allow_nan=False)


def expected_fields(saved: dict[str, Any]) -> dict[str, Any]:
    """The bounds that a saved file's inputs give, and its checksum. KeyError if an input is missing."""
    try:
        return _bounds(_certify(saved["inputs"])) | {"checksum": _checksum(saved)}
    except TypeError as error:
        raise ValueError(f"inputs has a value of the wrong type: {error}") from None


def _certify(inputs: dict[str, Any]) -> ModelCertificate:
    method, n = inputs["method"], checks.count("n", inputs["n"])
    if method not in get_args(Method):
        raise ValueError(f"method is {method!r}, but must be one of {', '.join(get_args(Method))}")
    delta = checks.probability("delta", inputs["delta"]) / checks.count("candidates", inputs["candidates"])
    if method == "holdout":
        vote = _vote(inputs, _gibbs(inputs, delta)) if "posterior" in inputs else None
        risk = holdout_bound(inputs["mistakes"], n, delta)
        classes = {key: inputs[key] for key in ("classes", "class_sizes", "class_mistakes")}
        return ModelCertificate(method, risk, vote.gibbs if vote else None, vote, (), n, delta, **classes)
    if method == "out_of_bag":
        vote = _vote(inputs, _gibbs(inputs, delta))
        return ModelCertificate(method, least_vote_bound(vote), vote.gibbs, vote, (), n, delta)
    return from_gibbs(method, _gibbs(inputs, delta))


def _gibbs(inputs: dict[str, Any], delta: float) -> Certificate:
    divergence = math.inf if inputs["kl_divergence"] == "inf" else inputs["kl_divergence"]
    return certify_summary(inputs["gibbs_loss"], divergence, inputs["n"], delta)


def _vote(inputs: dict[str, Any], gibbs: Certificate) -> VoteCertificate:
    posterior = checks.weights("posterior", inputs["posterior"])
    pair_n = checks.count("pair_n", inputs["pair_n"], least=0)
    both, one = (checks.number(key, inputs[key]) for key in ("tandem_loss", "disagreement"))
    return bound_vote(gibbs, posterior, PairStatistics(both, one, pair_n))


def _bounds(c: ModelCertificate) -> dict[str, Any]:
    return {
        "model_risk": c.model_risk,
        "class_risks": c.class_risks,
        "gibbs": c.gibbs and {"upper_risk": c.gibbs.upper_risk},
        "vote": c.vote and {key: getattr(c.vote, key) for key in VOTE_BOUNDS},
    }


def _checksum(saved: dict[str, Any]) -> str:
    """Shows an edit that moves no bound, as to the sentence. The layout, and 1 for 1.0, do not change it."""
    content = {key: value for key, value in saved.items() if key not in ("checksum", "version")}
    canonical = json.dumps(json.loads(json.dumps(content), parse_int=float), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()
