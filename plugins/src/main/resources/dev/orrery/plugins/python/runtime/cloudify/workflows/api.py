"""Cancellation."""

from cloudify import _engine

EXECUTION_CANCELLED_RESULT = "execution_cancelled"


class ExecutionCancelled(Exception):
    """Raised by whatever would wait for the engine after a cancel."""


def has_cancel_request() -> bool:
    return bool(_engine.ask("cancelled"))
