"""Makes chance follow the simulation's seed, and differ in each process.

`secrets` and `os.urandom` stay as they are: a script may really use a key.
"""

from __future__ import annotations

import random
import uuid
from typing import Any

_kept: list[bytes] = []


def seed(number: int) -> None:
    source = random.Random(number)
    original = random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        original(self, source.getrandbits(64) if a is None else a, version)

    def uuid4() -> uuid.UUID:
        return uuid.UUID(int=source.getrandbits(128), version=4)

    random.seed(source.getrandbits(64))
    setattr(random.Random, "seed", seeded)
    uuid.uuid4 = uuid4
    _scatter_addresses(source)


def _scatter_addresses(source: random.Random) -> None:
    """A set of plain objects is in the order of their addresses.

    Those differ between real processes, and would not between forks.
    """
    blocks: list[Any] = [object() for _ in range(64)]
    blocks += [bytes(size) for size in range(2, 160, 16) for _ in range(64)]
    source.shuffle(blocks)
    while blocks:
        _kept.append(blocks.pop())
        del blocks[-2:]
