"""For plugins that start programs as the script plugin would."""

from __future__ import annotations

import os
import shutil
import sys
from typing import Any, Mapping

from cloudify import _engine, _properties
from cloudify.exceptions import refuse_unknown
from cloudify.proxy.client import CTX_SOCKET_URL

ILLEGAL_CTX_OPERATION_ERROR = RuntimeError(
    "an operation may abort, retry or return only once"
)
UNSUPPORTED_SCRIPT_FEATURE_ERROR = RuntimeError(
    "this operation can neither abort nor retry"
)
# Callers sleep this long between looks at a process, and report on it after
# so many looks.
POLL_LOOP_INTERVAL = 0.1
POLL_LOOP_LOG_ITERATIONS = 200


class ProcessException(Exception):
    """A program ended with a status other than 0."""

    def __init__(
        self,
        command: object,
        exit_code: int,
        stdout: str | None = None,
        stderr: str | None = None,
    ):
        super().__init__(command, exit_code, stdout, stderr)
        self.command, self.exit_code = command, exit_code
        self.stdout, self.stderr = stdout, stderr

    def __str__(self) -> str:
        ending = f"{self.command} ended with exit_code: {self.exit_code}"
        return "\n".join(filter(None, [ending, self.stdout, self.stderr]))


class CtxProxy:
    """Lets a program and its plugin see each other's runtime properties."""

    def __init__(self) -> None:
        self.socket_url = "fifo://" + _engine._ENDPOINT
        _properties.send_quietly()

    def close(self) -> None:
        _properties.receive_all()


def start_ctx_proxy(ctx: object, process: object) -> CtxProxy:
    return CtxProxy()


def process_ctx_request(proxy: CtxProxy) -> None:
    """There is never one to process: the engine answers the ctx command."""


def _get_process_environment(
    process: Mapping[str, Any], proxy: CtxProxy
) -> dict[str, Any]:
    """Whatever PATH `process` sets, it finds ctx and the plugin's programs."""
    env = {**os.environ, **(process.get("env") or {})}
    env[CTX_SOCKET_URL] = proxy.socket_url
    path = [each for each in env.get("PATH", "").split(os.pathsep) if each]
    for program in filter(None, [sys.executable, shutil.which("ctx")]):
        if os.path.dirname(program) not in path:
            path.insert(0, os.path.dirname(program))
    env["PATH"] = os.pathsep.join(path)
    return env


__getattr__ = refuse_unknown(__name__)
