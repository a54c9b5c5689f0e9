"""Finds out which modules can be imported once for many operations.

No module can if its import uses `ctx` or the inputs, starts a thread,
connects, makes a temporary file or shared memory, or leaves a file open. One
of the plugin's own also cannot if it reads a file, the clock, random numbers
or the whole environment, or changes the process: its author expects that to
happen for each operation.
"""

from __future__ import annotations

import glob
import os
import site
import sys
import threading
from types import FrameType
from typing import Any, Callable

from cloudify.state import Parameters, ctx_parameters

UNSHAREABLE_EVENTS = frozenset(
    "_thread.start_new_thread mmap.__new__ socket.connect tempfile.mkdtemp"
    " tempfile.mkstemp".split()
)
# Built-in functions whose result or effect belongs to one operation.
SYSTEM_MODULES = frozenset(
    "posix time _signal _socket _posixsubprocess _uuid".split()
)
SYSTEM_FUNCTIONS = frozenset(
    "open print TextIOWrapper.write datetime.now datetime.utcnow"
    " datetime.today date.today Random.random Random.getrandbits Random.seed"
    .split()
)
# Those of SYSTEM_MODULES that os.path needs to work out a path.
PATH_FUNCTIONS = frozenset(
    "fspath getcwd getuid lstat readlink _path_normpath _path_splitroot_ex"
    .split()
)
THREAD_START = threading.Thread.start.__code__
# What multiprocessing calls for a lock or a queue, which forks would share.
PROCESS_LOCK_SETUP = "_make_methods"
INPUT_READERS = "__getattribute__ __getitem__ __iter__ __contains__ __len__"


class ImportWatch:
    """Watches an operation import its task's module."""

    def __init__(self, module: str, endpoint: str):
        self._module = module
        self._endpoint = endpoint
        self._packages = site.getsitepackages([sys.prefix])[0]
        self._requirements = _requirements(self._packages, module)
        self._watching = False
        # For each module that is being imported: is it the plugin's own?
        self._importing = [True]
        self._libraries: list[str] = []
        self._own_shareable = self._libraries_shareable = True
        self._held = _held()
        self._settings = _settings()
        # Has its own code changed what the next library may depend on?
        self._configured = False

    def shareable(self) -> list[str]:
        """The module itself, or else as many of its libraries as can be."""
        if self._own_shareable and self._libraries_shareable:
            return [self._module]
        return self._libraries

    def __enter__(self) -> ImportWatch:
        readers = {name: self._reader(name) for name in INPUT_READERS.split()}
        ctx_parameters.__class__ = type("Parameters", (Parameters,), readers)
        self._watching = True
        sys.addaudithook(self._on_audit_event)
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *error: object) -> None:
        sys.settrace(None)
        sys.setprofile(None)
        self._watching = False
        ctx_parameters.__class__ = Parameters

    def _reader(self, name: str) -> Callable[..., object]:
        def read(*arguments: object) -> object:
            self._refuse()
            return getattr(Parameters, name)(*arguments)

        return read

    def _refuse(self) -> None:
        """Keeps the module that is being imported from being shared."""
        if all(self._importing):
            self._own_shareable = False
        else:
            self._libraries_shareable = False

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._watching and (
            event in UNSHAREABLE_EVENTS
            or (event == "open" and self._endpoint in str(arguments[0]))
        ):
            self._refuse()

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        # Not every Python has audit events for these.
        if code is THREAD_START or code.co_name == PROCESS_LOCK_SETUP:
            self._refuse()
        if code.co_name != "<module>" or not _is_import(frame):
            return None
        if self._importing[-1]:
            self._check_held()
            self._configured |= _settings() != self._settings
        self._importing.append(self._is_own(frame))
        self._profile_own_code()
        frame.f_trace_lines = False
        return self._on_module_event

    def _on_module_event(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "return":
            if any(self._importing[-2:]):
                self._check_held()
            was_own = self._importing.pop()
            if all(self._importing) and not was_own:
                self._settings = _settings()
                if self._libraries_shareable and not self._configured:
                    self._libraries.append(frame.f_globals["__spec__"].name)
            self._profile_own_code()
        return self._on_module_event

    def _is_own(self, frame: FrameType) -> bool:
        top = frame.f_globals["__spec__"].name.partition(".")[0]
        installed = frame.f_code.co_filename.startswith(self._packages)
        return installed and top not in self._requirements

    def _check_held(self) -> None:
        before, self._held = self._held, _held()
        if self._held != before:
            self._refuse()

    def _profile_own_code(self) -> None:
        """A profiler sees built-in calls, but is too slow for libraries."""
        own = len(self._importing) > 1 and self._importing[-1]
        sys.setprofile(self._on_own_call if own else None)

    def _on_own_call(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call":
            if _is_system_call(called) and not _is_finding_module(frame):
                self._refuse()
        elif event == "call" and _reads_endpoint(frame):
            self._refuse()


def _is_import(frame: FrameType) -> bool:
    """False for code that a module passes to exec."""
    caller = frame.f_back
    return bool(caller and _is_importlib(caller))


def _is_importlib(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<frozen importlib._bootstrap")


def _is_finding_module(frame: FrameType) -> bool:
    """Whether the import system is at work, rather than a module's code."""
    while frame.f_back and not _is_importlib(frame):
        if frame.f_code.co_name == "<module>":
            return False
        frame = frame.f_back
    return True


def _is_system_call(function: Any) -> bool:
    if function.__module__ in SYSTEM_MODULES:
        return function.__name__ not in PATH_FUNCTIONS
    return function.__qualname__ in SYSTEM_FUNCTIONS


def _reads_endpoint(frame: FrameType) -> bool:
    """CTX_SOCKET_URL is the one variable that differs between operations."""
    if frame.f_code is os._Environ.__getitem__.__code__:
        return frame.f_locals["key"] in ("CTX_SOCKET_URL", b"CTX_SOCKET_URL")
    return False


def _held() -> set[str]:
    """The open files, and on Linux the threads, which C code may start."""
    return {*os.listdir("/dev/fd"), *glob.glob("/proc/self/task/*")}


def _settings() -> object:
    return list(sys.path), dict(os.environ), os.stat(".").st_ino


def _requirements(packages: str, module: str) -> set[str]:
    """The top-level names that other packages than the plugin installed."""
    found: set[str] = set()
    for record in glob.glob(glob.escape(packages) + "/*.dist-info/RECORD"):
        with open(record) as files:
            names = {file.split("/")[0].split(".")[0] for file in files}
        if module.partition(".")[0] not in names:
            found |= names
    return found
