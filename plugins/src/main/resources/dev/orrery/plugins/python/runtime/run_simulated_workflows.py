"""Forks the simulated workflows that are asked for on a FIFO."""

import sys

from simulation import process

if __name__ == "__main__":
    process.run(process.GroupKillingServer(sys.argv[1]).fork_forever())
