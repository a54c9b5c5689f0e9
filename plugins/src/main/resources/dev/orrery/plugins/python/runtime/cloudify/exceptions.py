"""Exceptions that decide how an attempt ends."""

from __future__ import annotations

from typing import Callable, NoReturn


class NonRecoverableError(Exception):
    """Fails the operation with no retry."""

    def __init__(self, *args: object, causes: list[object] | None = None):
        super().__init__(*args)
        self.causes = causes or []


class RecoverableError(Exception):
    """Fails the attempt. `retry_after` replaces the retry interval."""

    def __init__(
        self,
        message: object = "",
        retry_after: float | None = None,
        causes: list[object] | None = None,
    ):
        super().__init__(message)
        self.retry_after = retry_after
        self.causes = causes or []


class OperationRetry(RecoverableError):
    """Asks for another attempt, even where failures are ignored."""


class HttpException(NonRecoverableError):
    """A resource could not be read."""


class WorkflowFailed(RuntimeError):
    """A task that a workflow waited for has failed."""


class UnsupportedName(NonRecoverableError, AttributeError):
    """A part of Cloudify's API that Orrery lacks: its owner and its name."""

    def __str__(self) -> str:
        return "Orrery's {} lacks '{}'".format(*self.args)


def refuse_unknown(module: str) -> Callable[[str], NoReturn]:
    """Makes a module's __getattr__, which raises UnsupportedName."""

    def refuse(name: str) -> NoReturn:
        raise UnsupportedName(module, name)

    return refuse
