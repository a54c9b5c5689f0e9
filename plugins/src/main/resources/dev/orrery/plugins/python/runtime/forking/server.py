"""The parent of a plugin's operations. It never sees their inputs.

It reads requests from a FIFO, one to a line:

  run MODULE.FUNCTION FOLDER    from a launcher; the folder is the attempt's
  import MODULE                 from an operation that found it safe to share
  watched MODULE                from the same, so that no other need watch it
  ended PID STATUS              from an operation that is about to exit
"""

from __future__ import annotations

import contextlib
import gc
import os
import select
import signal
from typing import NamedTuple

# Most operations log, so _logging is imported for them.
from cloudify import _logging  # noqa: F401
from forking import seeds


class Request(NamedTuple):
    task: str
    folder: str
    server: str  # The FIFO that it came through.
    watched: set[str]  # Watching an import makes it twice as slow.

    def launcher_file(self, name: str) -> str:
        return os.path.join(os.path.dirname(self.folder), name)

    def tell_server(self, line: str) -> None:
        """A FIFO keeps one short write in one piece."""
        fifo = os.open(self.server, os.O_RDWR)
        os.write(fifo, f"{line}\n".encode())
        os.close(fifo)

    def open_status(self) -> int:
        """The FIFO for its exit status. Fails once nobody waits for that."""
        flags = os.O_WRONLY | os.O_NONBLOCK
        return os.open(self.launcher_file("fork"), flags)


class Server:
    def __init__(self, fifo: str):
        self._fifo = fifo
        self._requests = os.open(fifo, os.O_RDWR)
        self._unread = b""
        self._signals = os.pipe()
        self._running: dict[int, Request] = {}
        self._to_import: list[str] = []
        self._watched: set[str] = set()

    def fork_forever(self) -> Request:
        """Returns only in a child, with what that child is to run."""
        os.set_blocking(self._signals[1], False)
        signal.set_wakeup_fd(self._signals[1], warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda number, frame: None)
        while True:
            verb, _, rest = self._next_line().partition(" ")
            if verb == "import":
                self._to_import.append(rest)
            elif verb == "watched":
                self._watched.add(rest)
            elif verb == "ended":
                self._send_status(*map(int, rest.split()))
            else:
                task, _, folder = rest.partition(" ")
                request = Request(task, folder, self._fifo, self._watched)
                # Only now, so that a lone operation pays for one import.
                self._preload()
                child = os.fork()
                if child == 0:
                    self._close()
                    return request
                self._running[child] = request

    def _next_line(self) -> str:
        while b"\n" not in self._unread:
            both = [self._requests, self._signals[0]]
            ready, _, _ = select.select(both, [], [])
            if self._signals[0] in ready:
                os.read(self._signals[0], 4096)
                self._reap()
            if self._requests in ready:
                self._unread += os.read(self._requests, 65536)
        line, _, self._unread = self._unread.partition(b"\n")
        return os.fsdecode(line)

    def _preload(self) -> None:
        for module in self._to_import:
            # The operation then imports it, and reports what is wrong.
            with contextlib.suppress(Exception, SystemExit), seeds.noted():
                __import__(module)
        self._to_import.clear()
        # A child's collector would write to, and so copy, all these objects.
        gc.freeze()

    def _reap(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                child, how = ended
                if os.WIFSIGNALED(how):
                    self._send_status(child, 128 + os.WTERMSIG(how))
                else:
                    self._send_status(child, os.WEXITSTATUS(how))

    def _send_status(self, child: int, status: int) -> None:
        if request := self._running.pop(child, None):
            with contextlib.suppress(OSError):
                with open(request.open_status(), "w") as fifo:
                    fifo.write(f"{status}\n")

    def _close(self) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for descriptor in (self._requests, *self._signals):
            os.close(descriptor)
