"""Deployments, with their outputs, capabilities and labels."""

from __future__ import annotations

from typing import Any, Sequence

from cloudify_rest_client._api import Collection, Fields, Part, Transport
from cloudify_rest_client._api import given
from cloudify_rest_client.responses import ListResponse, Resource


class Deployment(Resource):
    pass


class _ValuesClient(Part):
    def get(self, deployment_id: str) -> Resource:
        section = self._name.rpartition(".")[2]
        return Resource(
            self._send("GET", "deployments", deployment_id, section)
        )


class DeploymentsClient(Collection[Deployment]):
    _kind = Deployment

    def __init__(self, transport: Transport, name: str):
        super().__init__(transport, name)
        self.outputs = _ValuesClient(transport, name + ".outputs")
        self.capabilities = _ValuesClient(transport, name + ".capabilities")

    def get(
        self,
        deployment_id: str,
        _include: Sequence[str] | None = None,
        all_sub_deployments: bool = True,
    ) -> Deployment:
        return self._one("GET", deployment_id, query={"_include": _include})

    def create(
        self,
        blueprint_id: str,
        deployment_id: str,
        inputs: Fields | None = None,
        visibility: str = "tenant",
        skip_plugins_validation: bool = False,
        **options: Any,
    ) -> Deployment:
        """Plugins are looked for when an execution needs them."""
        body = given(
            blueprint_id=blueprint_id,
            inputs=inputs,
            visibility=visibility,
            **options,
        )
        return self._one("PUT", deployment_id, body=body)

    def update_labels(
        self, deployment_id: str, labels: Sequence[Fields]
    ) -> Deployment:
        return self._one("PATCH", deployment_id, body={"labels": labels})

    def delete(
        self,
        deployment_id: str,
        force: bool = False,
        delete_db_mode: bool = False,
        with_logs: bool = False,
        recursive: bool = False,
    ) -> None:
        """Its history and its logs stay until it is purged."""
        query = {"force": force, "recursive": recursive}
        self._send("DELETE", "deployments", deployment_id, query=query)


class LabelsClient(Part):
    def list_keys(self) -> ListResponse[str]:
        return self._names()

    def list_key_values(self, label_key: str) -> ListResponse[str]:
        return self._names(label_key)

    def _names(self, *key: str) -> ListResponse[str]:
        query = {"_get_all_results": True}
        page = self._send("GET", "labels", "deployments", *key, query=query)
        return ListResponse(page["items"], page["metadata"])
