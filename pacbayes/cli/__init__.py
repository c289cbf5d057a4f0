"""The command line: a module for each command or family of commands."""

from pacbayes.cli.group import main

__all__ = ["main"]
