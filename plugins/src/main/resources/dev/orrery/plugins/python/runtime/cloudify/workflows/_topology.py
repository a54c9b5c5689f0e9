"""Nodes, their instances and their relationships, as a workflow sees them."""

from __future__ import annotations

from functools import cached_property, partialmethod
from typing import TYPE_CHECKING, Any, Iterator, Mapping

from cloudify import _engine, _logging
from cloudify.exceptions import NonRecoverableError
from cloudify.workflows import _session
from cloudify.workflows.tasks import NOPLocalWorkflowTask, WorkflowTask

if TYPE_CHECKING:
    import logging

    from cloudify.workflows.workflow_context import CloudifyWorkflowContext

CONTAINED_IN = "cloudify.relationships.contained_in"


class Topology(_session.RefusesUnknown):
    """The deployment's nodes and instances, or a modification's."""

    def __init__(self, ctx: CloudifyWorkflowContext, raw: dict[str, Any]):
        self._raw = raw
        self._nodes = {
            node["id"]: CloudifyWorkflowNode(ctx, node, raw["counts"])
            for node in raw["nodes"]
        }
        self._instances = {
            each["id"]: CloudifyWorkflowNodeInstance(ctx, self, each)
            for each in raw["instances"]
        }
        for instance in self._instances.values():
            instance.node._instances.append(instance)
            for link in instance.relationships:
                if link.relationship.is_derived_from(CONTAINED_IN):
                    container = link.target_node_instance
                    container.contained_instances.append(instance)

    @property
    def nodes(self) -> Iterator[CloudifyWorkflowNode]:
        return iter(self._nodes.values())

    @property
    def node_instances(self) -> Iterator[CloudifyWorkflowNodeInstance]:
        return iter(self._instances.values())

    def get_node(self, node_id: str) -> CloudifyWorkflowNode | None:
        return self._nodes.get(node_id)

    def get_node_instance(
        self, node_instance_id: str
    ) -> CloudifyWorkflowNodeInstance | None:
        return self._instances.get(node_instance_id)


class CloudifyWorkflowNode(_session.RefusesUnknown):
    def __init__(
        self,
        ctx: CloudifyWorkflowContext,
        raw: dict[str, Any],
        counts: dict[str, int],
    ):
        self.ctx = ctx
        self.id: str = raw["id"]
        self.type: str = raw["type"]
        self.type_hierarchy: list[str] = raw["type_hierarchy"]
        self.properties: dict[str, Any] = raw["properties"]
        self.operations: dict[str, Any] = raw["operations"]
        self.host_id: str | None = raw.get("host_id")
        self.number_of_instances = counts[self.id]
        self.planned_number_of_instances = counts[self.id]
        self._instances: list[CloudifyWorkflowNodeInstance] = []
        self._relationships = [
            CloudifyWorkflowRelationship(self, each)
            for each in raw["relationships"]
        ]

    def __repr__(self) -> str:
        return f"<node {self.id}>"

    @property
    def instances(self) -> Iterator[CloudifyWorkflowNodeInstance]:
        return iter(self._instances)

    @property
    def relationships(self) -> Iterator[CloudifyWorkflowRelationship]:
        return iter(self._relationships)

    @property
    def host_node(self) -> CloudifyWorkflowNode | None:
        return self.ctx.get_node(self.host_id or "")

    def has_operation(self, operation_interface: str) -> bool:
        return operation_interface in self.operations

    def get_relationship(
        self, target_id: str
    ) -> CloudifyWorkflowRelationship | None:
        found = (it for it in self._relationships if it.target_id == target_id)
        return next(found, None)


class CloudifyWorkflowRelationship(_session.RefusesUnknown):
    def __init__(self, node: CloudifyWorkflowNode, raw: dict[str, Any]):
        self.node = node
        self._relationship = raw
        self.type: str = raw["type"]
        self.type_hierarchy: list[str] = raw["type_hierarchy"]
        self.target_id: str = raw["target_id"]
        self.properties: dict[str, Any] = raw["properties"]
        self.source_operations: dict[str, Any] = raw["source_operations"]
        self.target_operations: dict[str, Any] = raw["target_operations"]

    @property
    def target_node(self) -> CloudifyWorkflowNode | None:
        return self.node.ctx.get_node(self.target_id)

    def is_derived_from(self, other_relationship: str) -> bool:
        return other_relationship in self.type_hierarchy


class CloudifyWorkflowNodeInstance(_session.RefusesUnknown):
    def __init__(
        self,
        ctx: CloudifyWorkflowContext,
        topology: Topology,
        raw: dict[str, Any],
    ):
        self.ctx = ctx
        self.id: str = raw["id"]
        self.node_id: str = raw["node_id"]
        self.node = topology._nodes[self.node_id]
        self.index: int = raw["index"]
        self.host_id: str | None = raw["host_id"]
        self.scaling_groups: list[dict[str, str]] = raw["scaling_groups"]
        self.modification: str | None = raw.get("modification")
        self.contained_instances: list[CloudifyWorkflowNodeInstance] = []
        self._links = [
            CloudifyWorkflowRelationshipInstance(topology, self, *link)
            for link in raw["links"]
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<instance {self.id}>"

    @property
    def _node_instance(self) -> CloudifyWorkflowNodeInstance:
        """Where scripts for older Cloudify look for runtime properties."""
        return self

    @property
    def deployment_id(self) -> str:
        return self.ctx.deployment.id

    @property
    def relationships(self) -> Iterator[CloudifyWorkflowRelationshipInstance]:
        return iter(self._links)

    @property
    def state(self) -> Any:
        return self._read("state")

    @property
    def runtime_properties(self) -> Any:
        return self._read("runtime_properties")

    @property
    def system_properties(self) -> Any:
        return self._read("system_properties")

    @property
    def version(self) -> Any:
        from cloudify.manager import get_rest_client

        instances = get_rest_client().node_instances
        return instances.get(self.id, _include=["version"]).version

    @cached_property
    def logger(self) -> logging.Logger:
        return _logging.logger(
            f"instance.{self.id}",
            lambda level, text: _session.log(level, f"{self.id}: {text}"),
        )

    def get_contained_subgraph(self) -> set[CloudifyWorkflowNodeInstance]:
        inner = self.contained_instances
        return {self}.union(*(it.get_contained_subgraph() for it in inner))

    def execute_operation(
        self,
        operation: str,
        kwargs: Mapping[str, object] | None = None,
        allow_kwargs_override: bool = False,
        send_task_events: bool = True,
    ) -> WorkflowTask:
        return self._operation(
            self.node.operations, operation, kwargs, allow_kwargs_override
        )

    def set_state(self, state: str) -> WorkflowTask:
        return self._task("set_state", state=state)

    def get_state(self) -> WorkflowTask:
        name = f"get_state on {self.id}"
        return self.ctx._submit(WorkflowTask(name, local=lambda: self.state))

    def send_event(
        self, event: object, additional_context: object = None
    ) -> WorkflowTask:
        return self._task("send_event", message=str(event))

    def _read(self, what: str) -> Any:
        return _engine.ask("read", instance=self.id, what=what)

    def _task(self, do: str, **details: object) -> WorkflowTask:
        step = dict(details, do=do, instance=self.id)
        return self.ctx._submit(WorkflowTask(f"{do} on {self.id}", step))

    def _operation(
        self,
        operations: dict[str, Any],
        name: str,
        kwargs: Mapping[str, object] | None,
        override: bool,
        link: dict[str, object] | None = None,
    ) -> WorkflowTask:
        full = [it for it in operations if "." in it and _matches(name, it)]
        if not full:
            return self.ctx._submit(NOPLocalWorkflowTask())
        if len(full) > 1:
            raise NonRecoverableError(
                f"'{name}' of {self.node_id} could be {' or '.join(full)}"
            )
        mapping = operations[full[0]]
        inputs = _session.json_copy(dict(kwargs or {}), "kwargs")
        clashes = [key for key in inputs if key in mapping["inputs"]]
        if clashes and not override:
            raise RuntimeError(
                f"Duplicate input '{clashes[0]}': {name} of {self.node_id}"
                " has it already; pass allow_kwargs_override=True"
            )
        step = dict(link or {}, do="execute", instance=self.id)
        task = WorkflowTask(
            f"{name} on {self.id}",
            dict(step, operation=full[0], kwargs=inputs),
            mapping=mapping,
        )
        runner: CloudifyWorkflowNodeInstance | None = self
        if step.get("side") == "target":
            runner = self.ctx.get_node_instance(str(step["target"]))
        task.cloudify_context = {
            "node_id": runner and runner.id,
            "node_name": runner and runner.node_id,
            "operation": {"name": full[0]},
        }
        return self.ctx._submit(task)


class CloudifyWorkflowRelationshipInstance(_session.RefusesUnknown):
    def __init__(
        self,
        topology: Topology,
        source: CloudifyWorkflowNodeInstance,
        index: int,
        target_id: str,
    ):
        self.node_instance = source
        self.source_id = source.id
        self.target_id = target_id
        self.relationship = source.node._relationships[index]
        self.type = self.relationship.type
        self._topology = topology
        self._link = {"relationship": index, "target": target_id}

    def __repr__(self) -> str:
        return f"<relationship {self.source_id} -> {self.target_id}>"

    @property
    def target_node_instance(self) -> CloudifyWorkflowNodeInstance:
        return self._topology._instances[self.target_id]

    def _execute(
        self,
        side: str,
        operation: str,
        kwargs: Mapping[str, object] | None = None,
        allow_kwargs_override: bool = False,
        send_task_events: bool = True,
    ) -> WorkflowTask:
        operations = getattr(self.relationship, f"{side}_operations")
        link: dict[str, object] = {**self._link, "side": side}
        return self.node_instance._operation(
            operations, operation, kwargs, allow_kwargs_override, link
        )

    execute_source_operation = partialmethod(_execute, "source")
    execute_target_operation = partialmethod(_execute, "target")


def _matches(name: str, full_name: str) -> bool:
    return name in (full_name, full_name.rpartition(".")[2])
