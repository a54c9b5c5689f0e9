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

    def __init__(
        self,
        url: str = "",
        code: int | None = None,
        message: str = "",
        causes: list[object] | None = None,
    ):
        super().__init__(message or url, causes=causes)
        self.url, self.code, self.message = url, code, message


class TimeoutException(Exception):
    """For a plugin that has waited too long."""


class CommandExecutionError(RuntimeError):
    """A program could not be started."""

    def __init__(self, command: object, error: object = None):
        super().__init__(command, error)
        self.command, self.error = command, error

    def __str__(self) -> str:
        return f"cannot run {self.command}: {self.error}"


class CommandExecutionException(Exception):
    """A program ended with a status other than 0."""

    def __init__(
        self, command: object, error: str | None, output: str | None, code: int
    ):
        super().__init__(command, error, output, code)
        self.command, self.code = command, code
        self.error, self.output = error, output

    def __str__(self) -> str:
        ending = f"{self.command} ended with status {self.code}"
        return "\n".join(filter(None, [ending, self.output, self.error]))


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
