"""Installs a plugin's files into a virtual environment."""

import sys


class BuildError(Exception):
    """Says to the user why the plugin cannot be installed."""


def warn(message: str) -> None:
    print("orrery-warning:", message, file=sys.stderr, flush=True)
