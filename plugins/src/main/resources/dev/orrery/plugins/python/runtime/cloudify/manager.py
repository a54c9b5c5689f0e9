"""The engine, as plugins reach Cloudify's manager."""

from __future__ import annotations

import copy
from typing import Any, Mapping

from cloudify import _rest
from cloudify.constants import DEFAULT_TENANT_NAME as TENANT
from cloudify.exceptions import NonRecoverableError, refuse_unknown
from cloudify_rest_client.client import Client
from cloudify_rest_client.exceptions import ForbiddenError


def get_rest_client(tenant: str | None = None) -> Client:
    """It needs no server, and acts as the user of the execution."""
    if tenant not in (None, TENANT):
        raise ForbiddenError(f"the only tenant is {TENANT}", status_code=403)
    return Client(_rest.exchange)


class NodeInstance:
    """A stored instance. Its items are its runtime properties."""

    def __init__(self, fields: Mapping[str, Any]):
        self.id = fields["id"]
        self.node_id = fields["node_id"]
        self.host_id = fields["host_id"]
        self.index = fields["index"]
        self.relationships = fields["relationships"]
        self.state = fields["state"]
        self.version = fields["version"]
        self.runtime_properties = copy.deepcopy(fields["runtime_properties"])
        self._read = fields

    @property
    def dirty(self) -> bool:
        was = self._read["runtime_properties"]
        return bool(self.runtime_properties != was)

    def get(self, key: str) -> Any:
        return self.runtime_properties.get(key)

    def put(self, key: str, value: object) -> None:
        self.runtime_properties[key] = value

    def delete(self, key: str) -> None:
        del self.runtime_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.runtime_properties

    __getitem__, __setitem__, __delitem__ = get, put, delete


def get_node_instance(
    node_instance_id: str,
    evaluate_functions: bool = False,
    client: Client | None = None,
) -> NodeInstance:
    instances = (client or get_rest_client()).node_instances
    return NodeInstance(
        instances.get(node_instance_id, evaluate_functions=evaluate_functions)
    )


def update_node_instance(
    node_instance: NodeInstance, client: Client | None = None
) -> None:
    """It is refused if the instance has changed since it was read."""
    moved = node_instance.state != node_instance._read["state"]
    (client or get_rest_client()).node_instances.update(
        node_instance.id,
        state=node_instance.state if moved else None,
        runtime_properties=node_instance.runtime_properties,
        version=node_instance.version,
    )


def get_node_instance_ip(
    node_instance_id: str, client: Client | None = None
) -> Any:
    """The address of the host that contains the instance."""
    client = client or get_rest_client()
    host_id = client.node_instances.get(node_instance_id).host_id
    if not host_id:
        message = f"{node_instance_id} is not contained in a host"
        raise NonRecoverableError(message)
    host = client.node_instances.get(host_id, evaluate_functions=True)
    address = host.runtime_properties.get("ip")
    if not address:
        node = client.nodes.get(
            host.deployment_id, host.node_id, evaluate_functions=True
        )
        address = node and node.properties.get("ip")
    if not address:
        raise NonRecoverableError(
            f"the host {host_id} has no runtime property or property 'ip'"
        )
    return address


def get_provider_context(client: Client | None = None) -> Any:
    return (client or get_rest_client()).manager.get_context()["context"]


def get_bootstrap_context(client: Client | None = None) -> Any:
    return get_provider_context(client).get("cloudify", {})


__getattr__ = refuse_unknown(__name__)
