"""Runs an operation's script, and tells the engine how it ended."""

import os
import sys

from cloudify import _engine, _properties, _script
from cloudify.exceptions import (
    NonRecoverableError,
    OperationRetry,
    RecoverableError,
)


def run(path: str) -> None:
    process = os.getpid()
    try:
        _script.run(path)
    finally:
        if os.getpid() == process:  # A forked child has only a stale copy.
            _properties.send_all()


def report(error: Exception) -> None:
    import traceback

    frames = _script.own_frames(error)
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


if __name__ == "__main__":
    del sys.argv[0]
    try:
        run(sys.argv[0])
    except Exception as failure:
        report(failure)
        sys.exit(1)
