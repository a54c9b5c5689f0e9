"""Marks for functions. A script calls its marked functions itself."""

from __future__ import annotations

from typing import Any, Callable


def workflow(func: Callable[..., Any] | None = None, **options: object) -> Any:
    """Changes nothing: every workflow can be resumed."""
    return func or (lambda marked: marked)


operation = workflow
