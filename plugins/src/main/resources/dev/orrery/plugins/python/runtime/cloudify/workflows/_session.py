"""A workflow's calls to the engine. ScriptRun.java has the other side."""

from __future__ import annotations

import functools
import json
import os
import time
from typing import Any, NoReturn, Sequence

from cloudify import _engine
from cloudify.exceptions import NonRecoverableError, UnsupportedName
from cloudify.exceptions import WorkflowFailed
from cloudify.workflows.api import ExecutionCancelled

# Copies of stdout and stderr, kept while a replay has those muted.
_real_streams: dict[int, int] = {}
# How many waits are over.
waits = 0


class TaskFailed(WorkflowFailed, NonRecoverableError):
    """Both of the types that Cloudify's scripts catch."""

    number: int | None = None


class RefusesUnknown:
    """Raises an error that names the attribute which Orrery lacks."""

    def __getattr__(self, name: str) -> NoReturn:
        raise UnsupportedName(type(self).__name__, name)


@functools.lru_cache(maxsize=None)
def execution() -> Any:
    """The execution's ids and settings."""
    return _engine.ask("execution")


def mute_if_replaying() -> None:
    _mute(execution()["replaying"])


def run_phase(action: str, **details: object) -> tuple[int, Any]:
    """Waits for the engine to run a phase. Returns its number and result."""
    global waits
    try:
        answer = _engine.ask(action, **details)
    except _engine.ChannelClosed:
        os._exit(1)  # No task has failed, so the script must not clean up.
    if answer is None:
        raise ExecutionCancelled()
    _mute(answer["replaying"])
    waits = answer["waits"]
    return answer["phase"], answer["result"]


def raise_unless_resumed(phase: int | None, errors: Sequence[str]) -> None:
    """Returns if a resume wants the failed tasks of that phase run again.

    What failed in no phase runs again in any replay.
    """
    more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
    failure = TaskFailed(errors[0] + more)
    if phase is not None:
        failure.number = _engine.ask("failed", phase=phase)
        if failure.number is None:
            return
    raise failure


def log(level: str, message: str) -> None:
    if not _real_streams:
        _engine.ask("log", level=level, message=message)


def sleep(seconds: float) -> None:
    if not _real_streams:
        time.sleep(seconds)


def json_copy(value: object, what: str) -> Any:
    """A copy that the script's later changes do not reach."""
    try:
        return json.loads(json.dumps(value))
    except (TypeError, ValueError) as error:
        message = f"{what} must be JSON values: {error}"
        raise NonRecoverableError(message) from None


def _mute(replaying: bool) -> None:
    if replaying and not _real_streams:
        with open(os.devnull, "wb") as nowhere:
            for stream in (1, 2):
                _real_streams[stream] = os.dup(stream)
                os.dup2(nowhere.fileno(), stream)
    while _real_streams and not replaying:
        stream, real = _real_streams.popitem()
        os.dup2(real, stream)
        os.close(real)
