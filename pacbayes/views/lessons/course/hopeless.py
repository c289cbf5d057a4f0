"""Two ways to certify nothing: an error of 1, at any n, and a KL larger than n."""

from pacbayes.maths.certificate import certify_summary
from pacbayes.plots.chart import risk_against_n
from pacbayes.views.lessons.lesson import DELTA, Lesson, LessonControl
from pacbayes.web.view import Context


def run(error: float, kl: int, size: int) -> Context:
    certificate = certify_summary(error, kl, size, DELTA)
    return {"chart": risk_against_n(certificate), "certificate": certificate}


CONTROLS = {
    "error": LessonControl("Training error", (0, 0.1, 0.5, 0.9, 1), 1, opening=0),
    "kl": LessonControl("KL", (0, 500, 50_000), 0, opening=500),
    "size": LessonControl("Sample size", (10, 100, 10_000, 1_000_000), 100),
}
LESSON = Lesson("Vacuous certificates", CONTROLS, run)
