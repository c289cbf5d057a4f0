"""Two ways to certify nothing: an error of 1, which no n mends, and a KL larger than n."""

from pacbayes.maths.certificate import certify_summary
from pacbayes.plots.chart import risk_against_n
from pacbayes.views.lessons.lesson import DELTA, Control, Lesson
from pacbayes.web.view import Context


def run(error: float, kl: int, size: int) -> Context:
    certificate = certify_summary(error, kl, size, DELTA)
    return {"chart": risk_against_n(certificate), "certificate": certificate}


LESSON = Lesson(
    "Vacuous certificates",
    {
        "error": Control("Training error", (0, 0.1, 0.5, 0.9, 1), 1),
        "kl": Control("KL", (0, 500, 50_000), 0),
        "size": Control("Sample size", (10, 100, 10_000, 1_000_000), 100),
    },
    run,
)
