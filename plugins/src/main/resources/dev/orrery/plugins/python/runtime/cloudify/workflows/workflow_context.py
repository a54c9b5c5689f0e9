"""A workflow's ctx."""

from __future__ import annotations

import os
import sys
import tempfile
from functools import cached_property, partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Callable, Iterator, Mapping, NoReturn

from cloudify import _engine, _logging, constants
from cloudify.exceptions import HttpException, NonRecoverableError
from cloudify.manager import get_rest_client
from cloudify.workflows import _session
from cloudify.workflows._deployment import WorkflowDeploymentContext
from cloudify.workflows._topology import (
    CloudifyWorkflowNode,
    CloudifyWorkflowNodeInstance,
    Topology,
)
from cloudify.workflows.tasks import LocalWorkflowTask, WorkflowTask
from cloudify.workflows.tasks_graph import TaskDependencyGraph

if TYPE_CHECKING:
    import logging


class CloudifyWorkflowContext(_session.RefusesUnknown):
    tenant_name = "default_tenant"
    dry_run = False
    local = False
    type = constants.DEPLOYMENT
    # How long scripts wait for running tasks after a failure. There are none.
    wait_after_fail = 600

    def __init__(self) -> None:
        self.deployment = WorkflowDeploymentContext(self)
        self._downloads: list[tempfile.TemporaryDirectory[str]] = []
        self._graph: TaskDependencyGraph | None = None
        self._started = TaskDependencyGraph(self)
        # For each refusal's message, how many waits came before its request.
        self._refusals: dict[str, int] = {}

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("instance", "node", "operation", "source", "target"):
            raise AttributeError(f"only an operation's ctx has '{name}'")
        super().__getattr__(name)

    @property
    def execution_id(self) -> str:
        return str(_session.execution()["execution_id"])

    @property
    def workflow_id(self) -> str:
        return str(_session.execution()["workflow_id"])

    @property
    def blueprint(self) -> SimpleNamespace:
        return SimpleNamespace(id=_session.execution()["blueprint_id"])

    @cached_property
    def logger(self) -> logging.Logger:
        return _logging.logger("ctx", _session.log)

    @cached_property
    def _topology(self) -> Topology:
        return Topology(self, _engine.ask("topology"))

    @property
    def nodes(self) -> Iterator[CloudifyWorkflowNode]:
        return self._topology.nodes

    @property
    def node_instances(self) -> Iterator[CloudifyWorkflowNodeInstance]:
        return self._topology.node_instances

    def get_node(self, node_id: str) -> CloudifyWorkflowNode | None:
        return self._topology.get_node(node_id)

    def get_node_instance(
        self, node_instance_id: str
    ) -> CloudifyWorkflowNodeInstance | None:
        return self._topology.get_node_instance(node_instance_id)

    def get_managers(self, network: str = "default") -> list[Any]:
        return list(get_rest_client().manager.get_managers())

    def refresh_node_instances(self) -> None:
        vars(self).pop("_topology", None)

    def graph_mode(self) -> TaskDependencyGraph:
        """From now on, a task runs only when its graph does."""
        self._run_pending()
        self._graph = self._graph or TaskDependencyGraph(self)
        return self._graph

    def send_event(
        self,
        event: object,
        event_type: str = "workflow_stage",
        args: object = None,
        additional_context: object = None,
    ) -> WorkflowTask:
        log = partial(_session.log, "info", str(event))
        return self._submit(WorkflowTask("send_event", local=log))

    def local_task(
        self,
        local_task: Callable[..., object],
        node: object = None,
        info: object = None,
        kwargs: Mapping[str, object] | None = None,
        task_id: str | None = None,
        name: str | None = None,
        send_task_events: bool = True,
        override_task_config: bool = False,
        total_retries: int | None = None,
        retry_interval: float | None = None,
    ) -> WorkflowTask:
        """A task that calls the function in this process."""
        task = LocalWorkflowTask(
            name or str(getattr(local_task, "__name__", "a local task")),
            partial(local_task, **kwargs or {}),
        )
        task.id, task.info = task_id or task.id, info
        if total_retries is not None:
            task.total_retries = total_retries
        if retry_interval is not None:
            task.retry_interval = retry_interval
        return self._submit(task)

    def update_node_instance(
        self,
        node_instance_id: str,
        version: int = 0,
        state: str | None = None,
        runtime_properties: Mapping[str, object] | None = None,
        force: bool = False,
    ) -> None:
        """Sets the state and replaces the runtime properties, and waits."""
        instance = self.get_node_instance(node_instance_id)
        if not instance:
            raise NonRecoverableError(f"there is no {node_instance_id}")
        self._run_pending()
        if runtime_properties is not None:
            new = _session.json_copy(runtime_properties, "runtime properties")
            gone = [it for it in instance.runtime_properties if it not in new]
            task = instance._task("set_properties", values=new, removed=gone)
            self._start(task).get()
        if state is not None:
            self._start(instance.set_state(state)).get()

    def get_resource(self, resource_path: str) -> bytes:
        return self._resource(path=str(resource_path))

    def download_resource(
        self, resource_path: str, target_path: str | None = None
    ) -> str:
        """Without a target, the file lasts until the script ends."""
        if not target_path:
            beside = os.path.dirname(sys.argv[0])
            self._downloads.append(tempfile.TemporaryDirectory(dir=beside))
            target_path = os.path.join(
                self._downloads[-1].name, os.path.basename(resource_path)
            )
        target = os.fsdecode(target_path)
        self._resource(path=str(resource_path), target=target)
        return target_path

    @staticmethod
    def _resource(**request: str) -> bytes:
        try:
            return _engine.ask_for_bytes("resource", **request)
        except NonRecoverableError as error:
            raise HttpException(*error.args) from None

    def _request(self, request: dict[str, Any]) -> Any:
        """Answers the REST client. A request that changes things is a wait."""
        self._run_pending()
        waits = _session.waits
        answer = self._answer(request)
        if answer["status"] >= 300:
            self._refusals[answer["body"].get("message")] = waits
        return answer

    @staticmethod
    def _answer(request: dict[str, Any]) -> Any:
        if request["method"] != "GET":
            _, answer = _session.run_phase("rest_change", **request)
            if answer:
                return answer
            # It has edited an instance of this deployment, which is read now.
            request = dict(request, method="GET", query={}, body={})
        return _engine.ask("rest", **request)

    def _submit(self, task: WorkflowTask) -> WorkflowTask:
        return task if self._graph else self._start(task)

    def _start(self, task: WorkflowTask) -> WorkflowTask:
        self._started.add_task(task)
        task._started_in = self._started
        if task._local:
            self._started._run_here(task)
        return task

    def _run_pending(self) -> None:
        self._started._run_pending()

    def _finish(self) -> None:
        """Waits for the tasks that the script did not."""
        for task in self._started.tasks:
            self._started._await(task)
        if self._graph and self._graph.tasks:
            self.logger.warning("the graph has tasks, and was not executed")
        if self.deployment.list_started_modifications():
            self.logger.warning(
                "a modification was neither finished nor rolled back, so the"
                " instances that it adds and removes all stay"
            )
