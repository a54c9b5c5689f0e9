"""Runs an operation's code, and tells the engine how it ended."""

from __future__ import annotations

import json
import os
import sys
from typing import Callable

from cloudify import _engine, _properties, _script
from cloudify.exceptions import (
    NonRecoverableError,
    OperationRetry,
    RecoverableError,
)


def run(work: Callable[[], object]) -> None:
    """What the work returns is the operation's result."""
    process = os.getpid()
    _properties.send_at_sigterm()
    try:
        try:
            with _script.explain_load_errors():
                result = work()
        finally:
            if os.getpid() == process:  # A forked child has only a stale copy.
                _properties.send_all()
        if result is not None:
            _engine.ask("result", value=_as_json(result))
    except Exception as failure:
        _report(failure)
        sys.exit(1)


def _as_json(result: object) -> object:
    """Falls back on repr: a non-JSON result must not fail finished work."""
    try:
        return json.loads(json.dumps(result, default=repr, allow_nan=False))
    except (TypeError, ValueError):
        return repr(result)


def _report(error: Exception) -> None:
    import traceback

    frames = _script.user_frames(error)
    if frames and not isinstance(error, OperationRetry):
        traceback.print_exception(type(error), error, frames)

    kind, retry_after = "fail", None
    message = str(error) or type(error).__name__
    if isinstance(error, NonRecoverableError):
        kind = "abort"
    elif isinstance(error, RecoverableError):
        kind = "retry" if isinstance(error, OperationRetry) else "fail"
        retry_after = error.retry_after
    else:
        message = f"{type(error).__name__}: {error}"
    _engine.ask("raise", kind=kind, message=message, retry_after=retry_after)
