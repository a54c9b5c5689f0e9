"""Runs a workflow, FILE or --function NAME, and says how it ended."""

from __future__ import annotations

import contextlib
import sys
import traceback
from typing import Any, Iterator, cast

from cloudify import _engine, _rest, _script
from cloudify.exceptions import NonRecoverableError
from cloudify.state import current_ctx
from cloudify.workflows import _session, api, ctx, parameters
from cloudify_rest_client.exceptions import CloudifyClientError


def run(path: str, function: str = "") -> None:
    _session.mute_if_replaying()
    _rest.send = ctx._request
    # Code that serves operations too, such as a log handler, uses that name.
    current_ctx._original = current_ctx._ctx = cast(Any, ctx)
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


def chain(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then its causes."""
    while error:
        yield error
        error = error.__cause__ or error.__context__


def lacks_library(error: BaseException) -> bool:
    """Whether it is of a module that another machine may have."""
    return (
        isinstance(error, ModuleNotFoundError)
        and error.name not in _script.PYTHON_2_MODULES
        and (error.name or "").partition(".")[0] not in _script.OWN_PACKAGES
    )


def report(error: Exception) -> None:
    message = str(error) or type(error).__name__
    if not isinstance(error, NonRecoverableError):
        message = f"{type(error).__name__}: {error}"
    frames = _script.user_frames(error)
    lines = traceback.format_exception(type(error), error, frames)
    failure = refused_after = None
    for cause in chain(error):  # A resume goes back to the earliest.
        if isinstance(cause, _session.TaskFailed):
            failure = cause
        elif isinstance(cause, CloudifyClientError):
            refused_after = ctx._refusals.get(cause.message, refused_after)
    _engine.ask(
        "end",
        error=message,
        traceback="".join(lines) if frames else None,
        failure=failure.number if failure else None,
        unchanged=failure is error,
        refused_after=refused_after,
        missing=next(map(str, filter(lacks_library, chain(error))), None),
    )


def main() -> None:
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


if __name__ == "__main__":
    main()
