"""Installs and uninstalls instances, as the built-in workflows do.

The engine finds the related instances itself, and keeps no named graphs, so
`related_nodes` and `name_prefix` are not needed.
"""

from __future__ import annotations

from typing import Iterable

from cloudify.exceptions import refuse_unknown
from cloudify.workflows import _session, ctx
from cloudify.workflows._topology import CloudifyWorkflowNodeInstance
from cloudify.workflows.tasks import HandlerResult, WorkflowTask
from cloudify.workflows.tasks_graph import TaskDependencyGraph


def install_node_instances(
    graph: TaskDependencyGraph,
    node_instances: Iterable[CloudifyWorkflowNodeInstance],
    related_nodes: object = None,
    name_prefix: str = "",
) -> None:
    _run("install", graph, node_instances)


def uninstall_node_instances(
    graph: TaskDependencyGraph,
    node_instances: Iterable[CloudifyWorkflowNodeInstance],
    ignore_failure: bool = False,
    related_nodes: object = None,
    name_prefix: str = "",
) -> None:
    ignored = bool(ignore_failure)
    _run("uninstall", graph, node_instances, ignore_failure=ignored)


def reinstall_node_instances(
    graph: TaskDependencyGraph,
    node_instances: Iterable[CloudifyWorkflowNodeInstance],
    ignore_failure: bool = False,
    related_nodes: object = None,
) -> None:
    chosen = list(node_instances)
    uninstall_node_instances(graph, chosen, ignore_failure)
    install_node_instances(graph, chosen)


def set_send_node_event_on_error_handler(
    task: WorkflowTask, instance: CloudifyWorkflowNodeInstance
) -> None:
    """Makes the task's failure an event of the instance, and goes on."""

    def ignore(failed: WorkflowTask) -> HandlerResult:
        instance.send_event(f"{failed.result}; going on").apply_async()
        return HandlerResult.ignore()

    task.on_failure = ignore


def _run(
    action: str,
    graph: TaskDependencyGraph,
    instances: Iterable[CloudifyWorkflowNodeInstance],
    **options: object,
) -> None:
    ctx._run_pending()
    graph.execute()
    ids = sorted({instance.id for instance in instances})
    while True:
        phase, errors = _session.run_phase(action, instances=ids, **options)
        if not errors:
            return
        _session.raise_unless_resumed(phase, errors)


__getattr__ = refuse_unknown(__name__)
