"""`InputError`: an error that marks the fields in its message, so that a page or command can rename them."""

from collections.abc import Mapping

Message = tuple[str, ...]  # in parts: text, and the `Field`s that it mentions


class Field(str):
    """A field's name in Python, as one part of a message."""


def with_names(message: Message, names: Mapping[str, str]) -> str:
    return "".join(names.get(part, part) if isinstance(part, Field) else part for part in message)


class InputError(ValueError):
    """Its `args` are a `Message`. The first field is the one at fault."""

    @property
    def field(self) -> str | None:
        return next((str(part) for part in self.args if isinstance(part, Field)), None)

    def __str__(self) -> str:
        return "".join(self.args)


def field_error(name: str, cause: str) -> InputError:
    """As in "errors" + "is empty"."""
    return InputError(Field(name), f" {cause}")


def error_text(error: ValueError, names: Mapping[str, str]) -> str:
    return with_names(error.args, names) if isinstance(error, InputError) else str(error)
