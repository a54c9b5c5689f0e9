"""Makes a forked child start and end as a new interpreter would."""

from __future__ import annotations

import atexit
import contextlib
import gc
import io
import os
import sys
import threading
from typing import NoReturn

from cloudify import _engine, _operation, _script
from cloudify.state import ctx, ctx_parameters
from forking import seeds
from forking.imports import ImportWatch
from forking.server import Request

BUFFERED_FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


def run(request: Request) -> NoReturn:
    process, status = os.getpid(), 1
    try:
        join_launcher(request)
        _operation.run(lambda: _call(request))
        status = 0
    except SystemExit as stop:
        if isinstance(stop.code, (int, type(None))):
            status = (stop.code or 0) & 0xFF
        else:
            print(stop.code, file=sys.stderr)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    try:
        finalize()
        if os.getpid() == process:  # The plugin may have forked too.
            _report_end(request, status)
    finally:
        os._exit(status)


def join_launcher(request: Request) -> None:
    """From here on, the attempt's launcher stops and kills this process."""
    os.setpgid(0, 0)
    with open(request.folder + "/.group", "w") as group:
        group.write(f"{os.getpid()}\n")
    try:
        # A launcher that gave up before it could read the group is gone now.
        os.close(request.open_status())
    except OSError:
        os._exit(1)
    for number, name in ((1, "out"), (2, "err")):
        fifo = request.launcher_file(name)
        output = os.open(fifo, os.O_WRONLY | os.O_NONBLOCK)
        os.set_blocking(output, True)
        os.dup2(output, number)
        os.close(output)


def _call(request: Request) -> object:
    sys.argv[1:] = [request.task]
    os.environ["CTX_SOCKET_URL"] = "fifo://" + request.folder
    _engine._ENDPOINT = request.folder
    ctx_parameters.update(_engine.ask("inputs"))
    seeds.renew()

    module = request.task.rpartition(".")[0]
    if module in sys.modules or module in request.watched:
        function = _script.load_function(request.task)
    else:
        with ImportWatch(module, request.folder) as watch:
            function = _script.load_function(request.task)
        for shareable in watch.shareable():
            request.tell_server(f"import {shareable}")
        request.tell_server(f"watched {module}")
    return _script.call(function, ctx, ctx_parameters)


def _report_end(request: Request, status: int) -> None:
    """So that nobody waits while the system frees this process's memory."""
    for descriptor in os.listdir("/dev/fd"):
        with contextlib.suppress(OSError):
            os.close(int(descriptor))
    # What stays in the group has been left running.
    os.setpgid(0, os.getpgid(os.getppid()))
    request.tell_server(f"ended {os.getpid()} {status}")


def finalize() -> None:
    """What Python does at exit, but for taking inherited modules apart.

    That would copy all their memory, and take longer than most operations.
    """
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    created = gc.get_objects()  # What was inherited is frozen, and left out.
    for each in created:
        kind = type(each)
        # Real files stay open, because the others may write to them.
        if hasattr(kind, "__del__") and kind.__module__ != "_io":
            with contextlib.suppress(Exception):
                each.__del__()
    for each in (*created, sys.stdout, sys.stderr):
        if issubclass(type(each), BUFFERED_FILES):
            with contextlib.suppress(OSError, ValueError):
                each.flush()
