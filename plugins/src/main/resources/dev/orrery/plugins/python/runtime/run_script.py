"""Runs an operation's script."""

import sys

from cloudify import _operation, _script
from cloudify.state import ctx_parameters

if __name__ == "__main__":
    del sys.argv[0]
    for name in ("script_path", "script_source", "process"):
        ctx_parameters.pop(name, None)
    _operation.run(lambda: _script.run(sys.argv[0]))
