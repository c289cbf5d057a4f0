"""`migrate`: a link from an earlier release, in today's names.

An exported file has no Python, so hosts/offline/old_links.js does the same there. A test compares the two.
"""

from collections.abc import Mapping

_RENAMED = {
    "limits_lesson": "lesson",
    "limits_m": "lesson_coins",
    "limits_n": "lesson_n",
    "limits_delta": "lesson_delta",
    "limits_prior": "lesson_prior",
    "limits_k": "lesson_k",
    "limits_pairs": "lesson_pairs",
    "limits_error": "lesson_error",
    "limits_size": "lesson_size",
}


def migrate(link: Mapping[str, str]) -> dict[str, str]:
    """Takes and returns the text of each field, by its name. A link that we write today stays as it is."""
    texts = {_RENAMED.get(name, name): text for name, text in link.items()}
    view = texts.get("view", "").strip().lower()

    # Lessons was called Limits, and its first lesson was the one on confidence.
    if view == "limits":
        texts["view"] = "lessons"
        texts.setdefault("lesson", "confidence")

    # Train had no seed of its own.
    if view == "train" and "seed" in texts and "train_seed" not in texts:
        texts["train_seed"] = texts.pop("seed")

    # Compare showed all its answers at once. Open the question that the link's settings belong to.
    if "compare_pinsker" in texts:
        shows_parabola = texts.pop("compare_pinsker").strip().lower() in ("1", "true")
        texts.setdefault("compare_question", "kl" if shows_parabola else "tightest")
    if "compare_target" in texts:
        texts.setdefault("compare_question", "examples")

    return texts
