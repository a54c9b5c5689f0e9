"""The built-in workflows, as parts of a script's own. The engine runs them."""

from __future__ import annotations

import itertools
from typing import Callable

from cloudify.exceptions import NonRecoverableError, refuse_unknown
from cloudify.workflows import _session, ctx

_FILTERS = "type_names node_ids node_instance_ids"
_ORDERED = "run_by_dependency_order " + _FILTERS
_numbers = itertools.count()


def _built_in(name: str, positional: str) -> Callable[..., None]:
    """Its function, which takes `ctx` and then these parameters."""
    names = positional.split()

    def call(ctx: object = None, *args: object, **kwargs: object) -> None:
        if len(args) > len(names):
            raise TypeError(f"{name} takes ctx, {', '.join(names)}")
        _run(name, {**dict(zip(names, args)), **kwargs})

    return call


def _run(name: str, given: dict[str, object]) -> None:
    if name == "scale" and ctx.deployment.list_started_modifications():
        raise NonRecoverableError(
            "a modification must be finished or rolled back before a scale"
        )
    parameters = _session.json_copy(given, f"the parameters of {name}")
    ctx._run_pending()
    if ctx._graph:
        ctx._graph.execute()
    while True:
        call = dict(number=next(_numbers), name=name, parameters=parameters)
        end = None
        while not end:
            _, end = _session.run_phase("built_in", **call)
        if name == "scale":
            ctx.refresh_node_instances()
        if end["error"] is None:
            return
        _session.raise_unless_resumed(end["phase"], [end["error"]])


install = _built_in("install", "node_ids node_instance_ids type_names")
uninstall = _built_in(
    "uninstall",
    "ignore_failure node_ids node_instance_ids type_names recursive",
)
reinstall = _built_in(
    "reinstall", "ignore_failure node_ids node_instance_ids type_names"
)
rollback = _built_in("rollback", _FILTERS + " full_rollback")
start = _built_in("start", "operation_parms " + _ORDERED)
stop = _built_in("stop", "operation_parms " + _ORDERED)
pull = _built_in("pull", "operation_parms " + _ORDERED)
restart = _built_in("restart", "stop_parms start_parms " + _ORDERED)
execute_operation = _built_in(
    "execute_operation",
    "operation operation_kwargs allow_kwargs_override " + _ORDERED,
)
check_status = _built_in("check_status", _ORDERED)
check_drift = _built_in("check_drift", _ORDERED)
auto_heal_reinstall_node_subgraph = _built_in(
    "heal",
    "node_instance_id diagnose_value ignore_failure check_status"
    " allow_reinstall force_reinstall",
)
scale_entity = _built_in(
    "scale",
    "scalable_entity_name delta scale_compute ignore_failure"
    " include_instances exclude_instances rollback_if_failed abort_started",
)


def scale(ctx: object, node_id: str, *args: object, **kwargs: object) -> None:
    scale_entity(ctx, node_id, *args, **kwargs)


__getattr__ = refuse_unknown(__name__)
