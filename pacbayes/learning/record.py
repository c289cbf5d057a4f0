"""A model's certificate as JSON, format 1: the bounds that follow from its inputs, and its checksum."""

import hashlib
import json
import math
from importlib.metadata import version
from typing import Any, Literal, get_args

from pacbayes.maths import checks
from pacbayes.maths.certificate import certify_summary
from pacbayes.maths.holdout import class_bounds, holdout_bound
from pacbayes.maths.vote import VOTE_BOUNDS, PairStatistics, bound_vote, first_order_bound, least_vote_bound

Method = Literal["holdout", "linear", "kernel", "gaussian_process", "out_of_bag"]


def to_json(fields: dict[str, Any]) -> str:
    saved = {"format": 1, "version": version("pacbayes"), **fields}
    return json.dumps(saved | {"checksum": checksum(saved)}, indent=2, allow_nan=False)


def bounds(inputs: dict[str, Any]) -> dict[str, Any]:
    """The saved bounds. KeyError if an input is missing."""
    method, n = inputs["method"], inputs["n"]
    if method not in get_args(Method):
        raise ValueError(f"method is {method!r}, but must be one of {', '.join(get_args(Method))}")
    delta = checks.probability("delta", inputs["delta"]) / checks.count("candidates", inputs["candidates"])
    has_vote = method == "out_of_bag" or (method == "holdout" and "posterior" in inputs)
    result: dict[str, Any] = dict.fromkeys(["model_risk", "class_risks", "gibbs", "vote"])

    if has_vote or method != "holdout":
        divergence = math.inf if inputs["kl_divergence"] == "inf" else inputs["kl_divergence"]
        gibbs = certify_summary(inputs["gibbs_loss"], divergence, n, delta)
        result["gibbs"] = {"upper_risk": gibbs.upper_risk}
    if has_vote:
        pairs = PairStatistics(inputs["tandem_loss"], inputs["disagreement"], inputs["pair_n"])
        vote = bound_vote(gibbs, checks.weights("posterior", inputs["posterior"]), pairs)
        result["vote"] = {key: getattr(vote, key) for key in VOTE_BOUNDS}

    if method == "holdout":
        result["model_risk"] = holdout_bound(inputs["mistakes"], n, delta)
        if inputs["class_mistakes"]:
            risks = class_bounds(inputs["class_mistakes"], inputs["class_sizes"], delta)
            result["class_risks"] = dict(zip(inputs["classes"], risks, strict=True))
    elif method == "out_of_bag":
        result["model_risk"] = least_vote_bound(vote)
    else:
        result["model_risk"] = first_order_bound(gibbs)
    return result


def checksum(saved: dict[str, Any]) -> str:
    """Shows an edit that moves no bound, as to the sentence. The layout, and 1 for 1.0, do not change it."""
    content = {key: value for key, value in saved.items() if key not in ("checksum", "version")}
    canonical = json.dumps(json.loads(json.dumps(content), parse_int=float), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()
