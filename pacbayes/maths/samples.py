"""`samples_needed`: the sample size at which the certificate reaches a target risk."""

from pacbayes.maths import checks, steps
from pacbayes.maths.errors import Field, InputError


def samples_needed(gibbs_loss: float, kl_divergence: float, target: float, delta: float = 0.05) -> int:
    """The smallest n whose upper risk is at most `target`, if the loss and the KL stay as they are.

    Parameters
    ----------
    gibbs_loss, kl_divergence, delta
        As in `certify_summary`.
    target : float
        The upper risk to reach. If no n is enough for it, a ValueError says why.

    Examples
    --------
    >>> samples_needed(0.04, 0.45958, target=0.10)
    275
    """
    gibbs_loss = checks.number("gibbs_loss", gibbs_loss, 1)
    kl_divergence = checks.number("kl_divergence", kl_divergence)
    target, delta = checks.number("target", target, 1), checks.probability("delta", delta)

    def enough(n: int) -> bool:
        return steps.upper_risk(gibbs_loss, steps.budget(kl_divergence, n, delta)) <= target

    if not enough(checks.MAX_COUNT):
        problem = "no n is enough for a ", Field("target"), f" of {target:.6g}: "
        if kl_divergence >= checks.MAX_COUNT:
            raise InputError(*problem, Field("kl_divergence"), " is infinite")
        raise InputError(*problem, f"the upper risk stays above the Gibbs loss, {gibbs_loss:.6g}")
    too_few, plenty = 0, 1
    while not enough(plenty):
        too_few, plenty = plenty, min(2 * plenty, checks.MAX_COUNT)
    while plenty - too_few > 1:  # the budget falls with n from n = 1 on, because ln 2 > ½
        middle = (too_few + plenty) // 2
        if enough(middle):
            plenty = middle
        else:
            too_few = middle
    return plenty
