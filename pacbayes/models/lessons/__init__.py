"""The limitations, each a small experiment. A lesson's words are in figures/templates/lessons/."""

from pacbayes.models.lessons import confidence, copies, hopeless, peeking, vote

LESSONS = {
    "confidence": confidence.LESSON,
    "prior": peeking.LESSON,
    "iid": copies.LESSON,
    "vote": vote.LESSON,
    "hopeless": hopeless.LESSON,
}
