"""Forks the operations that are asked for on a FIFO, until it is killed."""

import sys

from forking import operation
from forking.server import Server

if __name__ == "__main__":
    operation.run(Server(sys.argv[1]).fork_forever())
