"""Executions of workflows."""

from __future__ import annotations

from typing import Any, Sequence

from cloudify_rest_client._api import Collection, Fields, given
from cloudify_rest_client.responses import ListResponse, Resource


class Execution(Resource):
    PENDING = "pending"
    QUEUED = "queued"
    SCHEDULED = "scheduled"
    STARTED = "started"
    CANCELLING = "cancelling"
    FORCE_CANCELLING = "force_cancelling"
    KILL_CANCELLING = "kill_cancelling"
    TERMINATED = "terminated"
    FAILED = "failed"
    CANCELLED = "cancelled"
    END_STATES = [TERMINATED, FAILED, CANCELLED]


class ExecutionsClient(Collection[Execution]):
    _kind = Execution

    def list(self, *args: Any, **filters: Any) -> ListResponse[Execution]:
        system = filters.pop("include_system_workflows", None)
        filters.setdefault("_include_system_workflows", system)
        return super().list(*args, **filters)

    def get(
        self, execution_id: str, _include: Sequence[str] | None = None
    ) -> Execution:
        return self._one("GET", execution_id, query={"_include": _include})

    def create(
        self,
        deployment_id: str,
        workflow_id: str,
        parameters: Fields | None = None,
        allow_custom_parameters: bool = False,
        force: bool = False,
        dry_run: bool = False,
        queue: bool = False,
        schedule: str | None = None,
        **options: Any,
    ) -> Execution:
        body = given(
            deployment_id=deployment_id,
            workflow_id=workflow_id,
            parameters=parameters,
            allow_custom_parameters=allow_custom_parameters,
            force=force,
            dry_run=dry_run,
            queue=queue,
            scheduled_time=schedule,
            id=options.pop("execution_id", None),
            **options,
        )
        return self._one("POST", body=body)

    start = create

    def cancel(
        self, execution_id: str, force: bool = False, kill: bool = False
    ) -> Execution:
        action = "kill" if kill else "force-cancel" if force else "cancel"
        return self._one("POST", execution_id, body={"action": action})

    def resume(self, execution_id: str, force: bool = False) -> Execution:
        action = "force-resume" if force else "resume"
        return self._one("POST", execution_id, body={"action": action})
