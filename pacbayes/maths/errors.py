"""`InputError`: an error that marks the fields in its message, so that a page or command can rename them."""

from collections.abc import Mapping


class Field(str):
    """A field's name in Python, as one part of an `InputError`."""


class Message(tuple[str, ...]):
    """A caution, in the same parts as an `InputError`."""

    def __new__(cls, *parts: str) -> "Message":
        return super().__new__(cls, parts)

    def __getnewargs__(self) -> tuple[str, ...]:
        return tuple(self)

    def with_names(self, names: Mapping[str, str]) -> str:
        return "".join(names.get(part, part) if isinstance(part, Field) else part for part in self)

    def __str__(self) -> str:
        return self.with_names({})


class InputError(ValueError):
    """A message in parts: text, and the fields that it mentions. The first field is the one at fault.

    >>> error = InputError(Field("gibbs_loss"), " is negative")
    >>> str(error), error.with_names({"gibbs_loss": "--gibbs-loss"})
    ('gibbs_loss is negative', '--gibbs-loss is negative')
    """

    @property
    def field(self) -> str | None:
        return next((str(part) for part in self.args if isinstance(part, Field)), None)

    def with_names(self, names: Mapping[str, str]) -> str:
        return Message(*self.args).with_names(names)

    def __str__(self) -> str:
        return self.with_names({})
