"""The deployment, and changes to its counts of instances."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Mapping

from cloudify.workflows import _session
from cloudify.workflows._topology import Topology

if TYPE_CHECKING:
    from cloudify.workflows.workflow_context import CloudifyWorkflowContext


class WorkflowDeploymentContext(_session.RefusesUnknown):
    def __init__(self, ctx: CloudifyWorkflowContext):
        self._ctx = ctx
        self._started: list[Modification] = []

    @property
    def id(self) -> str:
        return str(_session.execution()["deployment_id"])

    @property
    def scaling_groups(self) -> dict[str, Any]:
        raw = self._ctx._topology._raw
        groups: dict[str, Any] = raw["scaling_groups"]
        for name, group in groups.items():
            count = raw["counts"][name]
            group["properties"].update(
                current_instances=count, planned_instances=count
            )
        return groups

    def start_modification(self, nodes: Mapping[str, object]) -> Modification:
        """Adds instances at once. Those that are to go stay until `finish`."""
        phase, changed = self._change(
            "start_modification",
            counts=_session.json_copy(dict(nodes), "a modification's counts"),
        )
        self._started = [Modification(self._ctx, phase, changed)]
        return self._started[0]

    def list_started_modifications(self) -> list[Modification]:
        return list(self._started)

    def _change(self, action: str, **details: object) -> tuple[int, Any]:
        self._ctx._run_pending()
        answer = _session.run_phase(action, **details)
        self._started = []
        self._ctx.refresh_node_instances()
        return answer


class Modification(_session.RefusesUnknown):
    def __init__(
        self,
        ctx: CloudifyWorkflowContext,
        phase: int,
        changed: dict[str, list[str]],
    ):
        self._ctx = ctx
        self._phase = phase
        self.id = f"{ctx.execution_id}-{phase}"
        self.added = self._with_related("added", set(changed["added"]))
        self.removed = self._with_related("removed", set(changed["removed"]))

    def finish(self) -> None:
        """Drops the removed instances."""
        self._ctx.deployment._change("finish", modification=self._phase)

    def rollback(self) -> None:
        """Drops the added instances."""
        self._ctx.deployment._change("rollback", modification=self._phase)

    def _with_related(self, mark: str, ids: set[str]) -> Topology:
        """A related instance has only its links to the marked ones."""
        whole = self._ctx._topology._raw
        marked = [each for each in whole["instances"] if each["id"] in ids]
        targets = {target for each in marked for _, target in each["links"]}
        instances: list[Any] = []
        for each in whole["instances"]:
            links = [link for link in each["links"] if link[1] in ids]
            if each["id"] in ids:
                instances.append({**each, "modification": mark})
            elif links or each["id"] in targets:
                instances.append(dict(each, links=links))
        node_ids = {each["node_id"] for each in instances}
        nodes = [node for node in whole["nodes"] if node["id"] in node_ids]
        part = {**whole, "nodes": nodes, "instances": instances}
        return Topology(self._ctx, part)
