"""Loads a user's script, and explains what keeps it from running."""

import os
import sys
import types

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
    """Runs the file as __main__."""
    script = types.ModuleType("__main__")
    script.__file__ = path
    sys.modules["__main__"] = script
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


def own_frames(error: BaseException) -> "types.TracebackType | None":
    """The error's traceback, from the script's first frame on."""
    frames = error.__traceback__
    package = os.path.dirname(os.path.dirname(__file__)) + os.sep
    while frames and frames.tb_frame.f_code.co_filename.startswith(package):
        frames = frames.tb_next
    return frames
