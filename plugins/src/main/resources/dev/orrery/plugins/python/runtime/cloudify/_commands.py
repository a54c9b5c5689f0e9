"""Runs programs for a plugin."""

from __future__ import annotations

import logging
import os
import shlex
import subprocess
from typing import Mapping, NamedTuple

from cloudify.exceptions import CommandExecutionException


class CommandExecutionResponse(NamedTuple):
    command: str | list[str]
    std_out: str | None
    std_err: str | None
    return_code: int


class LocalCommandRunner:
    def __init__(
        self, logger: logging.Logger | None = None, host: str = "localhost"
    ):
        self.logger = logger or logging.getLogger("LocalCommandRunner")
        self.host = host

    def run(
        self,
        command: str | list[str],
        exit_on_failure: bool = True,
        stdout_pipe: bool = True,
        stderr_pipe: bool = True,
        cwd: str | None = None,
        execution_env: Mapping[str, str] | None = None,
        encoding: str = "utf-8",
    ) -> CommandExecutionResponse:
        """Runs it with no shell. Output that is not piped goes to the log."""
        words = _words(command) if isinstance(command, str) else command
        self.logger.debug("running %s", words)
        ended = subprocess.run(
            words,
            stdout=subprocess.PIPE if stdout_pipe else None,
            stderr=subprocess.PIPE if stderr_pipe else None,
            cwd=cwd,
            env={**os.environ, **(execution_env or {})},
            encoding=encoding,
            errors="replace",
        )
        out = ended.stdout and ended.stdout.rstrip()
        err = ended.stderr and ended.stderr.rstrip()
        if ended.returncode:
            error = CommandExecutionException(
                command, err, out, ended.returncode
            )
            if exit_on_failure:
                raise error
            self.logger.error(error)
        return CommandExecutionResponse(command, out, err, ended.returncode)


def _words(command: str) -> list[str]:
    """Splits as a shell does, but a backslash is a plain character."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.escape = ""
    return list(lexer)
