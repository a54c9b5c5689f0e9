"""Forks the operations that are asked for on a FIFO, until it is killed."""

import sys

from cloudify import _script
from forking import operation
from forking.server import Server

if __name__ == "__main__":
    _script.prepare_plugin_imports()
    operation.run(Server(sys.argv[1]).fork_forever())
