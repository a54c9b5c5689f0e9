"""Lets the programs that an operation has started end in good order."""

from __future__ import annotations

import contextlib
import fcntl
import os
import select
import stat


def drain() -> None:
    """Reads this process's pipes until the programs that write have ended.

    Without a reader, a program dies as soon as it prints that it is stopping.
    OpenTofu would then not write its state.
    """
    reading = select.poll()
    count = 0
    for descriptor in _own_pipes():
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE:
            os.close(descriptor)  # Somebody may be waiting for its end.
        else:
            reading.register(descriptor, select.POLLIN)
            count += 1
    while count:
        for descriptor, events in reading.poll():
            with contextlib.suppress(BlockingIOError):
                if not (events & select.POLLIN and os.read(descriptor, 65536)):
                    reading.unregister(descriptor)
                    count -= 1


def _own_pipes() -> list[int]:
    """Neither FIFOs nor the pipes that this process was started with."""
    sample = os.pipe()
    device = os.fstat(sample[0]).st_dev
    for end in sample:
        os.close(end)
    found = []
    for descriptor in map(int, os.listdir("/dev/fd")):
        with contextlib.suppress(OSError):
            file = os.fstat(descriptor)
            is_pipe = stat.S_ISFIFO(file.st_mode) and file.st_dev == device
            if is_pipe and not os.get_inheritable(descriptor):
                found.append(descriptor)
    return found
