"""Installs and uninstalls instances, as the built-in workflows do.

The engine finds the related instances itself, and keeps no named graphs, so
`related_nodes` and `name_prefix` are not needed.
"""

from __future__ import annotations

from functools import partial
from typing import Callable, Iterable

from cloudify.constants import COMPUTE_NODE_TYPE
from cloudify.exceptions import refuse_unknown
from cloudify.plugins import workflows
from cloudify.workflows import _session, ctx
from cloudify.workflows._topology import CloudifyWorkflowNodeInstance
from cloudify.workflows.tasks import HandlerResult, WorkflowTask
from cloudify.workflows.tasks_graph import SubgraphTask, TaskDependencyGraph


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


def rollback_node_instances(
    graph: TaskDependencyGraph,
    node_instances: Iterable[CloudifyWorkflowNodeInstance],
    related_nodes: object = None,
    name_prefix: str = "",
) -> None:
    graph.execute()
    ids = sorted({instance.id for instance in node_instances})
    if ids:  # To the workflow, no ids mean every instance.
        workflows.rollback(ctx, node_instance_ids=ids)


def install_node_instance_subgraph(
    instance: CloudifyWorkflowNodeInstance,
    graph: TaskDependencyGraph | SubgraphTask,
    **unused: object,
) -> SubgraphTask:
    subgraph = _subgraph("install", instance, graph)
    subgraph.on_failure = _retry_as(reinstall_node_instance_subgraph, instance)
    return subgraph


def uninstall_node_instance_subgraph(
    instance: CloudifyWorkflowNodeInstance,
    graph: TaskDependencyGraph | SubgraphTask,
    ignore_failure: bool = False,
) -> SubgraphTask:
    ignored = bool(ignore_failure)
    subgraph = _subgraph("uninstall", instance, graph, ignore_failure=ignored)
    again = partial(uninstall_node_instance_subgraph, ignore_failure=ignored)
    subgraph.on_failure = _retry_as(again, instance)
    return subgraph


def reinstall_node_instance_subgraph(
    instance: CloudifyWorkflowNodeInstance,
    graph: TaskDependencyGraph | SubgraphTask,
) -> SubgraphTask:
    subgraph = graph.subgraph(f"reinstall_{instance.id}")
    subgraph.sequence().add(
        _subgraph("uninstall", instance, subgraph),
        _subgraph("install", instance, subgraph),
    )
    subgraph.on_failure = _retry_as(reinstall_node_instance_subgraph, instance)
    return subgraph


def is_host_node(node_instance: CloudifyWorkflowNodeInstance) -> bool:
    return COMPUTE_NODE_TYPE in node_instance.node.type_hierarchy


def ignore_subgraph_on_task_failure(subgraph: SubgraphTask) -> None:
    """Lets the subgraph go on after the failure of any of its tasks."""
    for task in subgraph._members():
        task.on_failure = lambda failed: HandlerResult.ignore()


def set_send_node_event_on_error_handler(
    task: WorkflowTask, instance: CloudifyWorkflowNodeInstance
) -> None:
    """Makes the task's failure an event of the instance, and goes on."""

    def ignore(failed: WorkflowTask) -> HandlerResult:
        instance.send_event(f"{failed.result}; going on").apply_async()
        return HandlerResult.ignore()

    task.on_failure = ignore


def _subgraph(
    action: str,
    instance: CloudifyWorkflowNodeInstance,
    graph: TaskDependencyGraph | SubgraphTask,
    **options: object,
) -> SubgraphTask:
    """It has one task, for which the engine makes the steps."""
    step = dict(options, do=action, instance=instance.id)
    subgraph = graph.subgraph(instance.id)
    subgraph.add_task(WorkflowTask(f"{action} on {instance.id}", step))
    return subgraph


def _retry_as(
    make: Callable[..., SubgraphTask], instance: CloudifyWorkflowNodeInstance
) -> Callable[[SubgraphTask], HandlerResult]:
    """A handler, which retries as often as the subgraph's total_retries."""

    def retry(failed: SubgraphTask) -> HandlerResult:
        answer = HandlerResult.retry()
        answer.retried_task = make(instance, failed.graph)
        return answer

    return retry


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
