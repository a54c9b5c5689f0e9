"""Leases addresses from a pool that a JSON file keeps."""

import contextlib
import fcntl
import ipaddress
import json
from typing import Any, Dict, Iterator

from cloudify import ctx
from cloudify.decorators import operation, workflow
from cloudify.exceptions import NonRecoverableError


@contextlib.contextmanager
def leases() -> Iterator[Dict[str, str]]:
    """By instance. Operations run side by side, so the file is locked."""
    with open(ctx.node.properties["pool"], "a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        held = json.loads(file.read() or "{}")
        yield held
        file.truncate(0)
        json.dump(held, file)


@operation
def lease(**_: object) -> None:
    """Safe to repeat, as an operation that a crash cuts off must be."""
    network = ipaddress.ip_network(ctx.node.properties["network"])
    with leases() as held:
        free = (str(a) for a in network.hosts() if str(a) not in held.values())
        address = held.get(ctx.instance.id) or next(free, None)
        if address is None:
            raise NonRecoverableError(f"{network} has no free address")
        held[ctx.instance.id] = address
    ctx.instance.runtime_properties["address"] = address


@operation
def release(**_: object) -> None:
    with leases() as held:
        held.pop(ctx.instance.id, None)
    ctx.instance.runtime_properties.pop("address", None)


@workflow
def report(ctx: Any, **_: object) -> None:
    leased = [
        instance
        for instance in ctx.node_instances
        if "address" in instance.runtime_properties
    ]
    ctx.logger.info("%d addresses are leased", len(leased))
