"""What goes wrong. Each fault returns with three nodes running."""
import random
import signal
import time
from typing import Callable

from cluster import NODES, Cluster, until


def await_removal(cluster: Cluster, victim: int) -> None:
    witness = victim % 3 + 1
    until('its removal', lambda: victim not in cluster.members(witness))


def kill(cluster: Cluster, victim: int, settle: Callable[[], None]) -> None:
    """The node stays away until the others have finished its work."""
    cluster.signal(signal.SIGKILL, victim)
    cluster.wait(victim)
    settle()
    cluster.start(victim)


def kill_younger(cluster: Cluster, settle: Callable[[], None]) -> None:
    oldest = cluster.oldest()
    kill(cluster, random.choice([n for n in NODES if n != oldest]), settle)


def kill_oldest(cluster: Cluster, settle: Callable[[], None]) -> None:
    kill(cluster, cluster.oldest(), settle)


def freeze(cluster: Cluster, settle: Callable[[], None]) -> None:
    """It wakes after it has been replaced, and must then end by itself."""
    victim = random.choice(NODES)
    cluster.signal(signal.SIGSTOP, victim)
    await_removal(cluster, victim)
    time.sleep(random.uniform(0, 8))
    cluster.signal(signal.SIGCONT, victim)
    cluster.wait(victim)
    settle()
    cluster.start(victim)


def rolling_restart(cluster: Cluster, settle: Callable[[], None]) -> None:
    for node in random.sample(NODES, len(NODES)):
        cluster.signal(signal.SIGTERM, node)
        cluster.wait(node)
        cluster.start(node)


def database_restart(cluster: Cluster, settle: Callable[[], None]) -> None:
    cluster.database('stop', '-m', random.choice(['fast', 'immediate']))
    time.sleep(random.uniform(0, 10))
    cluster.database('start')


def full_stop(cluster: Cluster, settle: Callable[[], None]) -> None:
    cluster.signal(random.choice([signal.SIGTERM, signal.SIGKILL]), *NODES)
    cluster.wait(*NODES)
    cluster.database('restart')
    cluster.start(*NODES)


FAULTS = {fault.__name__: fault for fault in (
    kill_younger, kill_oldest, freeze, rolling_restart, database_restart,
    full_stop)}
