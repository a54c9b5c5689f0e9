"""Updates of deployments."""

from __future__ import annotations

from typing import Any, Sequence

from cloudify_rest_client._api import Collection, Fields, given
from cloudify_rest_client.responses import Resource


class DeploymentUpdate(Resource):
    pass


class DeploymentUpdatesClient(Collection[DeploymentUpdate]):
    _kind = DeploymentUpdate

    def get(
        self, update_id: str, _include: Sequence[str] | None = None
    ) -> DeploymentUpdate:
        return self._one("GET", update_id, query={"_include": _include})

    def update_with_existing_blueprint(
        self,
        deployment_id: str,
        blueprint_id: str | None = None,
        inputs: Fields | None = None,
        **options: Any,
    ) -> DeploymentUpdate:
        body = given(blueprint_id=blueprint_id, inputs=inputs, **options)
        return self._one(
            "POST", deployment_id, "update", "initiate", body=body
        )
