"""Runs a Python script as __main__, and tells the engine how it ended."""

import os
import sys
import types

from cloudify import _engine, _properties
from cloudify.exceptions import (
    NonRecoverableError,
    OperationRetry,
    RecoverableError,
)

# Syntax that only Python 2 accepts, as it looks on the offending line.
PYTHON_2_SYNTAX = (
    r"\b(print|exec)\s+[^\s(=]|\bprint['\"]|\bexcept\b[^:]*,\s*\w+\s*:"
    r"|\braise\s+[\w.]+\s*,|\b0\d+\b|\b\d+L\b|<>|`.+`|\bur['\"]"
)
PYTHON_2_MODULES = (
    "BaseHTTPServer ConfigParser Queue SimpleHTTPServer SocketServer StringIO"
    " cPickle cStringIO commands httplib urllib2 urlparse xmlrpclib"
).split()
PORT_IT = "{} is Python 2, and scripts run on Python 3: {}"


def load(path: str) -> types.CodeType:
    with open(path, "rb") as file:
        source = file.read()
    try:
        code: types.CodeType = compile(source, path, "exec", dont_inherit=True)
        return code
    except SyntaxError as error:
        import re

        name = os.path.basename(path)
        line = (error.text or "").strip()
        problem = f"line {error.lineno}: {error.msg}: {line}"
        if re.search(PYTHON_2_SYNTAX, line):
            raise NonRecoverableError(PORT_IT.format(name, problem)) from None
        raise NonRecoverableError(f"{name}, {problem}") from None


def run(path: str) -> None:
    script = types.ModuleType("__main__")
    script.__file__ = path
    sys.modules["__main__"] = script
    process = os.getpid()
    try:
        exec(load(path), vars(script))
    except ImportError as error:
        if error.name in PYTHON_2_MODULES:
            message = PORT_IT.format(os.path.basename(path), error)
            raise NonRecoverableError(message) from None
        if (error.name or "").partition(".")[0] == "cloudify":
            message = f"Orrery's cloudify package lacks this: {error}"
            raise NonRecoverableError(message) from None
        raise
    finally:
        if os.getpid() == process:  # A forked child has only a stale copy.
            _properties.send_all()


def report(error: Exception) -> None:
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    if frames and not isinstance(error, OperationRetry):
        traceback.print_exception(type(error), error, frames)

    kind, retry_after = "fail", None
    message = str(error) or type(error).__name__
    if isinstance(error, NonRecoverableError):
        kind = "abort"
    elif isinstance(error, RecoverableError):
        kind = "retry" if isinstance(error, OperationRetry) else "fail"
        retry_after = error.retry_after
    else:
        message = f"{type(error).__name__}: {error}"
    _engine.ask("raise", kind=kind, message=message, retry_after=retry_after)


if __name__ == "__main__":
    del sys.argv[0]
    try:
        run(sys.argv[0])
    except Exception as failure:
        report(failure)
        sys.exit(1)
