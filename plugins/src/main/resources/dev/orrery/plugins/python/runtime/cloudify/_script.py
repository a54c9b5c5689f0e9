"""Loads a user's code, and explains what keeps it from running."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
import types
from typing import Any, Callable, Iterator

from cloudify.exceptions import NonRecoverableError

# Syntax that only Python 2 accepts, as it looks on the offending line.
PYTHON_2_SYNTAX = (
    r"\b(print|exec)\s+[^\s(=]|\bprint['\"]|\bexcept\b[^:]*,\s*\w+\s*:"
    r"|\braise\s+[\w.]+\s*,|\b0\d+\b|\b\d+L\b|<>|`.+`|\bur['\"]"
)
PYTHON_2_MODULES = (
    "BaseHTTPServer ConfigParser Queue SimpleHTTPServer SocketServer StringIO"
    " cPickle cStringIO commands httplib urllib2 urlparse xmlrpclib"
).split()
OWN_PACKAGES = ("cloudify", "cloudify_rest_client", "script_runner")
TAKES_ANY_KEYWORD = 0x08
IS_PY2 = "{} is Python 2, and scripts run on Python 3: {}"


def run(path: str, name: str = "__main__") -> None:
    """Runs the file as a module of that name."""
    script = types.ModuleType(name)
    script.__file__ = path
    sys.modules[name] = script
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    exec(code, vars(script))


def add_to_paths(folder: str, *packages: str) -> None:
    """Puts its bin first on PATH, and lets those programs import cloudify."""
    own = os.path.dirname(os.path.dirname(__file__))
    first = {"PATH": [folder + "/bin"], "PYTHONPATH": [own, *packages]}
    for name, folders in first.items():
        every = filter(None, [*folders, os.environ.get(name)])
        os.environ[name] = os.pathsep.join(every)


@functools.lru_cache(maxsize=None)
def prepare_plugin_imports() -> None:
    """Adds the fallbacks, and does what `activate` would, once."""
    sys.path.append(os.path.dirname(os.path.dirname(__file__)) + "/fallback")
    if sys.prefix != sys.base_prefix:
        os.environ["VIRTUAL_ENV"] = sys.prefix
        add_to_paths(sys.prefix)


def load_function(name: str, file: str = "") -> Callable[..., Any]:
    """A function of a file, or else the one that MODULE.FUNCTION names."""
    module, _, own = name.rpartition(".")
    if file:
        module = "tasks_file"
        run(file, module)
    elif not module:
        raise NonRecoverableError(f"'{name}' is not MODULE.FUNCTION")
    else:
        prepare_plugin_imports()
        try:
            __import__(module)
        except ModuleNotFoundError as error:
            if not f"{module}.".startswith(f"{error.name}."):
                raise
            message = f"cannot call {name}: there is no module '{error.name}'"
            raise NonRecoverableError(message) from None
    found: Callable[..., Any] | None = getattr(sys.modules[module], own, None)
    if not callable(found):
        where = os.path.basename(file) or module
        raise NonRecoverableError(f"{where} has no function '{own}'")
    return found


def call(task: Callable[..., Any], ctx: object, inputs: dict[str, Any]) -> Any:
    """Calls it with its inputs, and with `ctx` if it can take that."""
    code = getattr(task, "__code__", None)
    if code and not code.co_flags & TAKES_ANY_KEYWORD:
        named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if "ctx" not in named:
            return task(**inputs)
    return task(**{**inputs, "ctx": ctx})


@contextlib.contextmanager
def explain_load_errors() -> Iterator[None]:
    """Makes syntax errors and hopeless imports non-recoverable."""
    try:
        yield
    except SyntaxError as error:
        name = os.path.basename(error.filename or "<")
        if name.startswith("<"):
            raise  # It is of some text that the code itself has parsed.
        line = (error.text or "").strip()
        problem = f"line {error.lineno}: {error.msg}: {line}"
        if re.search(PYTHON_2_SYNTAX, line):
            raise NonRecoverableError(IS_PY2.format(name, problem)) from None
        raise NonRecoverableError(f"{name}, {problem}") from None
    except ImportError as error:
        if error.name in PYTHON_2_MODULES:
            from traceback import extract_tb

            name = os.path.basename(extract_tb(error.__traceback__)[-1][0])
            raise NonRecoverableError(IS_PY2.format(name, error)) from None
        if (error.name or "").partition(".")[0] in OWN_PACKAGES:
            message = f"Orrery's cloudify package lacks this: {error}"
            raise NonRecoverableError(message) from None
        raise


def user_frames(error: BaseException) -> types.TracebackType | None:
    """The error's traceback, from the user's first frame on."""
    ours = (os.path.dirname(os.path.dirname(__file__)), contextlib.__file__)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(ours):
        frames = frames.tb_next
    return frames
