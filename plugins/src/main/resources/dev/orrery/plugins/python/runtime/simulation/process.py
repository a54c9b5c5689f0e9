"""One run of a workflow's script, in a forked process."""

from __future__ import annotations

import contextlib
import itertools
import os
import signal
import sys
import tempfile
from typing import NoReturn

import run_workflow
from cloudify import _engine
from cloudify.state import ctx_parameters
from forking import operation
from forking.server import Request, Server
from simulation import chance, clock

# ScriptProcess.java says this in place of a signal.
LET_GO = (b"fail", b"the simulation has let go")
LONGEST_LINE = 8192
# One more than the engine keeps, so that it says that some are left out.
MOST_LINES = 10_001


class GroupKillingServer(Server):
    """Leaves nothing running that a script has started."""

    def _send_status(self, child: int, status: int) -> None:
        with contextlib.suppress(OSError):
            os.killpg(child, signal.SIGKILL)
        super()._send_status(child, status)


class Output:
    """Keeps what the script prints, and logs it before the next call.

    Through a pipe, a line would arrive at another moment in each run.
    """

    def __init__(self, folder: str):
        self._process = os.getpid()
        self._files = {}
        for number, level in ((1, "info"), (2, "warning")):
            path = f"{folder}/.{level}"
            with open(path, "ab") as file:
                os.dup2(file.fileno(), number)
            self._files[level] = open(path, "rb")

    def lines(self) -> list[tuple[str, str]]:
        if os.getpid() != self._process:
            return []
        found = []
        for level, file in self._files.items():
            for line in itertools.islice(file, MOST_LINES):
                text = line[:LONGEST_LINE].rstrip(b"\r\n")
                found.append((level, text.decode(errors="replace")))
            file.seek(0, os.SEEK_END)
        return found


def run(request: Request) -> NoReturn:
    status = 1
    try:
        operation.join_launcher(request)
        _connect(request.folder)
        with open(request.folder + "/.arguments", encoding="utf-8") as file:
            sys.argv[1:] = file.read().split("\0")
        ctx_parameters.update(_engine.ask("inputs"))
        chance.seed(_engine.ask("seed"))
        clock.install()
        run_workflow.main()
        status = 0
        operation.finalize()
    finally:
        os._exit(status)


def _connect(folder: str) -> None:
    os.environ["CTX_SOCKET_URL"] = "fifo://" + folder
    _engine._ENDPOINT = folder
    # The script's temporary files go with its folder.
    os.environ["TMPDIR"] = tempfile.tempdir = folder + "/.tmp"
    os.mkdir(tempfile.tempdir)
    output = Output(folder)
    exchange, ask = _engine._exchange, _engine.ask_for_bytes

    def exchange_or_end(request: bytes) -> tuple[bytes, bytes, str]:
        reply = exchange(request)
        if reply[:2] == LET_GO:
            os._exit(1)
        return reply

    def log_and_ask(action: str, **details: object) -> bytes:
        for level, line in output.lines():
            ask("log", level=level, message=line)
        return ask(action, **details)

    _engine._exchange, _engine.ask_for_bytes = exchange_or_end, log_and_ask
