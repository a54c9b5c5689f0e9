"""Runs a workflow on the deployment that a relationship's target names."""

from __future__ import annotations

from typing import Any

from cloudify import ctx, manager
from cloudify.exceptions import NonRecoverableError
from cloudify_types.component import polling
from cloudify_types.shared_resource import constants


def execute_workflow(
    workflow_id: str,
    parameters: dict[str, Any],
    timeout: float = constants.WORKFLOW_EXECUTION_TIMEOUT,
    redirect_logs: bool = True,
    **_: object,
) -> Any:
    node = ctx.target.node
    if constants.SHARED_RESOURCE_TYPE not in node.type_hierarchy:
        raise NonRecoverableError(
            f"cannot run {workflow_id}: {node.id} is no SharedResource"
        )
    if node.properties.get("client"):
        raise NonRecoverableError(
            f"{node.id} has a client, and another manager is not supported"
        )
    deployment = node.properties["resource_config"]["deployment"]["id"]
    client = manager.get_rest_client()
    if not polling.poll_with_timeout(
        lambda: polling.is_all_executions_finished(client, deployment), timeout
    ):
        return ctx.operation.retry(f"the deployment {deployment} is busy")
    execution = client.executions.start(
        deployment_id=deployment,
        workflow_id=workflow_id,
        parameters=parameters,
        allow_custom_parameters=True,
        # Another instance may have seen it idle too.
        queue=True,
    )
    polling.verify_execution_state(
        client, execution["id"], deployment, redirect_logs, "terminated"
    )
    offered = client.deployments.capabilities.get(deployment)["capabilities"]
    ctx.target.instance.runtime_properties["capabilities"] = offered
    return True
