"""An error, in words for the visitor."""

import logging

from pacbayes.maths.errors import error_text
from pacbayes.state import link
from pacbayes.web.shell import Shell

LOG = logging.getLogger("pacbayes")


def explain(shell: Shell, error: Exception) -> str:
    """A ValueError is about the input, and calls each field by its label. Any other error is a bug."""
    if isinstance(error, ValueError):
        labels = {name: link.fields(type(model))[name].label for name, model in shell.owners.items()}
        return error_text(error, labels)
    LOG.error("A visitor's request failed", exc_info=error)
    return f"That did not work ({type(error).__name__}); the server's log has the cause"
