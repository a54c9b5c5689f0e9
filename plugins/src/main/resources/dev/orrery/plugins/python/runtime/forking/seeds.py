"""Keeps forked operations from drawing the same random numbers.

After a fork, Python seeds only the generator behind `random.random` again.
"""

from __future__ import annotations

import contextlib
import random
import sys
import weakref
from typing import Any, Iterator

_seeded_by_system: weakref.WeakSet[random.Random] = weakref.WeakSet()


@contextlib.contextmanager
def noted() -> Iterator[None]:
    """Notes the generators that are made meanwhile with no given seed."""
    original = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        original(self, a, version)
        if a is None:
            _seeded_by_system.add(self)
        else:
            _seeded_by_system.discard(self)

    setattr(random.Random, "seed", seed)
    try:
        yield
    finally:
        setattr(random.Random, "seed", original)


def renew() -> None:
    for generator in list(_seeded_by_system):
        generator.seed()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
