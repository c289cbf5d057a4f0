"""A Sphinx extension: add "pacbayes.sphinx" to `extensions`, and use the `pacbayes` directive."""

from pacbayes.hosts.sphinx.extension import setup

__all__ = ["setup"]
