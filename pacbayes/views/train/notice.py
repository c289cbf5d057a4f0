"""What to notice. Each sentence stands beside the test of the numbers that makes it true."""

from pacbayes.maths.printing import risk_percent
from pacbayes.views.train.learning import BEST, STEPS, Holdout, Outcome, Setting
from pacbayes.views.train.populations import ACCURACY

_VISIBLE = 0.002  # a difference that shows in three decimals


def notice(setting: Setting, fit: int, step: int, now: Outcome, best: Outcome) -> str:
    """`best` is where training ends with a weight of 1."""
    c, b = now.certificate, best.certificate
    loss, price = f"{c.gibbs_loss:.3f}", f"{c.kl_divergence:.1f}"
    if step == 0:
        return "The prior has seen no data, so at every point half of it votes each way. Press Train."
    if c.upper_risk < now.true_risk:
        return (
            "An unlucky sample: the certificate has fallen short of the true risk. "
            "95% confidence allows that on up to one sample in twenty."
        )
    if setting.data == "random":
        if c.gibbs_loss < 0.49:
            return (
                f"The labels are coin flips, yet the loss is down to {loss}. "
                "The certificate is not fooled: it stays above one half."
            )
        return "The labels are coin flips, so the true risk is one half. The certificate stays above it."
    if step < STEPS:
        return f"The loss has gone from 0.500 to {loss}. The price of leaving the prior is a KL of {price}."
    looser = c.upper_risk > b.upper_risk + _VISIBLE
    risks = f"{risk_percent(c.upper_risk)}, against {risk_percent(b.upper_risk)} at KL × 1"
    worse = f"so the certificate is worse: {risks}."
    if fit > BEST and looser and c.gibbs_loss <= b.gibbs_loss:
        return f"Fitting harder costs more in KL than it saves in loss, {worse}"
    if fit < BEST and looser and c.kl_divergence < b.kl_divergence:
        return f"Staying near the prior costs more in loss than it saves in KL, {worse}"
    if fit != BEST:
        return f"Trained with another weight on the KL, the certificate is just as valid. It says {risks}."
    if setting.model == "line" and setting.data in ("moons", "rings"):
        return f"No line can follow the {setting.data}, and the true risk shows it. Try a curve."
    earned = f"The same {setting.n:,} points trained it and certified it, with no test set."
    if setting.model == "line":
        return f"The posterior has settled between the two blobs. {earned}"
    return f"The posterior is surer among the points than far from them. {earned}"


def verdict(gibbs: Outcome, held: Holdout) -> str:
    """Which bound is the lower, and whether one has failed."""
    upper = gibbs.certificate.upper_risk
    lower = "hold-out bound" if held.bound < upper else "certificate"
    said = f"Here the {lower} is lower." if abs(held.bound - upper) > 1e-4 else "Here they are about equal."
    for name, bound, risk in (
        ("certificate", upper, gibbs.true_risk),
        ("hold-out bound", held.bound, held.true_risk),
    ):
        if bound < risk - ACCURACY / 2:
            said += f" The {name} fails here, as it may on one sample in twenty."
    return said
