"""Marks for functions. Any function can be an operation or a workflow."""

from __future__ import annotations

from typing import Any, Callable


def workflow(func: Callable[..., Any] | None = None, **options: object) -> Any:
    """Changes nothing: every workflow can be resumed."""
    return func or (lambda marked: marked)


operation = workflow
