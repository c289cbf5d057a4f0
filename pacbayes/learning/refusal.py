"""Accept only the estimators whose source was read, and refuse the others with a way out."""

from typing import Any

from pacbayes.maths.errors import Field, InputError


def kind(estimator: Any) -> str | None:
    """The name of a scikit-learn class; None for any other, even a subclass, which may fit anything."""
    cls = type(estimator)
    return cls.__name__ if cls.__module__.startswith("sklearn.") else None


def refusal(reason: str, way_out: str = "") -> InputError:
    held_out = 'ertify it on rows that it never saw, with rows="held_out"'
    return InputError(Field("model"), f" {reason}. " + (f"{way_out}; or c" if way_out else "C") + held_out)
