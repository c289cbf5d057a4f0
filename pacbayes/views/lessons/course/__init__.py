"""The lessons, in their groups and in order."""

from pacbayes.views.lessons.course import (
    confidence,
    hopeless,
    iid,
    many,
    prior,
    proof,
    split,
    temperature,
    vote,
)

GROUPS = {
    "Why it works": (proof.LESSON, many.LESSON, temperature.LESSON, split.LESSON),
    "Where it stops": (confidence.LESSON, prior.LESSON, iid.LESSON, vote.LESSON, hopeless.LESSON),
}
LESSONS = {lesson.key: lesson for group in GROUPS.values() for lesson in group}
