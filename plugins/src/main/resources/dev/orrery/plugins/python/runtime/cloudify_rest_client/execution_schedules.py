"""Schedules that start executions."""

from __future__ import annotations

from typing import Any, Sequence

from cloudify_rest_client._api import Collection, Fields, given, time_text
from cloudify_rest_client.responses import Resource


class ExecutionSchedule(Resource):
    pass


class SchedulesClient(Collection[ExecutionSchedule]):
    _kind = ExecutionSchedule

    def get(
        self,
        schedule_id: str,
        deployment_id: str,
        _include: Sequence[str] | None = None,
    ) -> ExecutionSchedule:
        query = {"deployment_id": deployment_id, "_include": _include}
        return self._one("GET", schedule_id, query=query)

    def create(
        self,
        schedule_id: str,
        deployment_id: str,
        workflow_id: str,
        execution_arguments: Fields | None = None,
        parameters: Fields | None = None,
        **timing: Any,
    ) -> ExecutionSchedule:
        fields = dict(
            timing,
            workflow_id=workflow_id,
            execution_arguments=execution_arguments,
            parameters=parameters,
        )
        return self._write("PUT", schedule_id, deployment_id, fields)

    def update(
        self, schedule_id: str, deployment_id: str, **fields: Any
    ) -> ExecutionSchedule:
        return self._write("PATCH", schedule_id, deployment_id, fields)

    def delete(self, schedule_id: str, deployment_id: str) -> None:
        query = {"deployment_id": deployment_id}
        self._send("DELETE", self._route, schedule_id, query=query)

    def _write(
        self, method: str, schedule_id: str, deployment_id: str, fields: Fields
    ) -> ExecutionSchedule:
        body = {name: time_text(it) for name, it in given(**fields).items()}
        query = {"deployment_id": deployment_id}
        return self._one(method, schedule_id, query=query, body=body)
