"""Waits for the executions of another deployment."""

from __future__ import annotations

import math
import time
from typing import Any, Callable

from cloudify import ctx
from cloudify.exceptions import NonRecoverableError

ENDED = ("terminated", "failed", "cancelled")
PAGE = 1000


def poll_with_timeout(
    pollster: Callable[[], object],
    timeout: float,
    interval: float = 1,
    expected_result: object = True,
) -> bool:
    """Whether it gave that result in time. A timeout of -1 is none."""
    deadline = math.inf if timeout == -1 else time.monotonic() + timeout
    while pollster() != expected_result:
        if time.monotonic() >= deadline:
            return False
        time.sleep(interval)
    return True


def is_all_executions_finished(
    client: Any, deployment_id: str | None = None
) -> bool:
    # Without a deployment it asks about system workflows, and there are none.
    return not deployment_id or all(
        each["status"] in ENDED
        for each in _all(client.executions.list, deployment_id=deployment_id)
    )


def verify_execution_state(
    client: Any,
    execution_id: str,
    deployment_id: str,
    redirect_log: bool,
    workflow_state: str,
    timeout: float = 1800,
    interval: float = 1,
    instance_ctx: object = None,
) -> bool:
    """Waits for that state, and raises an error if it does not come."""
    copied = 0

    def has_state() -> bool:
        nonlocal copied
        status = client.executions.get(execution_id)["status"]
        if redirect_log:
            copied += _copy_log(client, execution_id, copied)
        if status != workflow_state and status in ENDED:
            raise NonRecoverableError(f"{named} has the status {status}")
        return bool(status == workflow_state)

    named = f"the execution {execution_id} of {deployment_id}"
    if not poll_with_timeout(has_state, timeout, interval):
        raise NonRecoverableError(f"{named} took more than {timeout} s")
    return True


def _copy_log(client: Any, execution_id: str, start: int) -> int:
    events = _all(
        client.events.list, start, execution_id=execution_id, include_logs=True
    )
    for event in events:
        instance = event.get("node_instance_id")
        prefix = f"[{instance}] " if instance else ""
        level = event.get("level")
        known = level in ("debug", "warning", "error")
        log = getattr(ctx.logger, level if known else "info")
        log("%s%s", prefix, event.get("message", ""))
    return len(events)


def _all(listing: Callable[..., Any], start: int = 0, **query: Any) -> Any:
    found: list[Any] = []
    while True:
        page = list(listing(_offset=start + len(found), _size=PAGE, **query))
        found += page
        if len(page) < PAGE:
            return found
