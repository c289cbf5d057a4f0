"""Recognise scikit-learn's own estimators, and build the error for a model that cannot be certified."""

from typing import Any

from pacbayes.maths.errors import InputError, field_error


def sklearn_name(estimator: Any) -> str | None:
    """The name of a scikit-learn class; None for any other, even a subclass, which may fit anything."""
    cls = type(estimator)
    return cls.__name__ if cls.__module__.startswith("sklearn.") else None


def refusal(cause: str, advice: str = "") -> InputError:
    held_out = 'it on rows that it never saw, with rows="held_out"'
    advice = f"{advice}. Or certify {held_out}" if advice else f"Certify {held_out}"
    return field_error("model", f"{cause}. {advice}")
