"""Runs a workflow, FILE or --function NAME, and says how it ended."""

from __future__ import annotations

import contextlib
import sys
import traceback

from cloudify import _engine, _rest, _script
from cloudify.exceptions import NonRecoverableError
from cloudify.workflows import _session, api, ctx, parameters


def run(path: str, function: str = "") -> None:
    _session.mute_if_replaying()
    _rest.send = ctx._request
    try:
        with _script.explain_load_errors():
            if function:
                sys.argv = [__file__]
                _script.call(_script.load_function(function), ctx, parameters)
            else:
                _script.run(path)
    except SystemExit as exited:
        if exited.code:
            message = f"the script called exit({exited.code!r})"
            raise NonRecoverableError(message) from None
    ctx._finish()


def first_failure(error: BaseException | None) -> _session.TaskFailed | None:
    """The earliest task failure among the error and its causes."""
    found = None
    while error:
        if isinstance(error, _session.TaskFailed):
            found = error
        error = error.__cause__ or error.__context__
    return found


def report(error: Exception) -> None:
    message = str(error) or type(error).__name__
    if not isinstance(error, NonRecoverableError):
        message = f"{type(error).__name__}: {error}"
    frames = _script.user_frames(error)
    lines = traceback.format_exception(type(error), error, frames)
    failure = first_failure(error)
    _engine.ask(
        "end",
        error=message,
        traceback="".join(lines) if frames else None,
        failure=failure.number if failure else None,
        unchanged=failure is error,
    )


if __name__ == "__main__":
    del sys.argv[0]
    try:
        run(*sys.argv)
    except api.ExecutionCancelled:
        _engine.ask("end", error="the script raised ExecutionCancelled")
    except Exception as uncaught:
        # To the script, the tasks that it made have started already.
        with contextlib.suppress(Exception):
            ctx._run_pending()
        report(uncaught)
    else:
        _engine.ask("end")
