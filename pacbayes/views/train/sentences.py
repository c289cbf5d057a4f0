"""The sentences that explain Train's numbers. Each stands beside the condition that makes it true."""

from pacbayes.maths.printing import risk_percent
from pacbayes.views.train.learning import BEST, STEPS, Evaluation, Setting, evaluate
from pacbayes.views.train.populations import ACCURACY

_VISIBLE = 0.002  # a difference that shows in three decimals


def remark(setting: Setting, fit: int, step: int, now: Evaluation, best: Evaluation) -> str:
    """What to notice at one step. `best` is where training ends with a weight of 1 on the KL."""
    c = now.certificate
    if step == 0:
        return f"Before training, the {setting.model}s are random. This start is the prior. Press Train."
    if c.upper_risk < now.true_risk:
        return "An unlucky sample: the certificate is below the true risk. One sample in twenty may do that."
    if setting.data == "random":
        if c.gibbs_loss < 0.49:
            return (
                f"The labels are coin flips, yet the training error is down to {c.gibbs_loss:.1%}. "
                "The certificate is not fooled: it stays above 50%."
            )
        return "The labels are coin flips, so the true risk is 50%. The certificate stays above it."
    if step < STEPS:
        return (
            f"The training error has gone from 50% to {c.gibbs_loss:.1%}. "
            f"The price of moving from the prior is a KL of {c.kl_divergence:.1f}."
        )
    if fit != BEST:
        return _other_fit(fit, now, best)
    if setting.model == "line" and setting.data in ("moons", "rings"):
        return f"No straight line can follow the {setting.data}, and the true risk shows it. Try a curve."
    before = evaluate(setting, BEST, 0).certificate.upper_risk
    return (
        f"Training took the certificate {_change(before, c.upper_risk)}. "
        f"The same {setting.n:,} points trained the classifier and certified it, with no test set."
    )


def _other_fit(fit: int, now: Evaluation, best: Evaluation) -> str:
    c, b = now.certificate, best.certificate
    cause = "Overdoing it" if fit > BEST else "Staying near the prior"
    risks = f"from {best.true_risk:.1%} to {now.true_risk:.1%}"
    bounds = _change(b.upper_risk, c.upper_risk)
    if c.upper_risk < b.upper_risk + _VISIBLE:
        return f"{cause} takes the certificate {bounds}. It is valid however the classifier was trained."
    if now.true_risk > best.true_risk + ACCURACY:
        return f"{cause} raises the true risk, {risks}, and the certificate too, {bounds}."
    effect = "hardly changes the true risk"
    if now.true_risk < best.true_risk - ACCURACY:
        effect = f"lowers the true risk, {risks}"
    reason = ": it pays for moving further from the prior" if c.kl_divergence > b.kl_divergence else ""
    return f"{cause} {effect}, but the certificate rises, {bounds}{reason}."


def _change(before: float, after: float) -> str:
    return f"from {risk_percent(before)} to {risk_percent(after)}"
