"""The parts of Cloudify's REST client that plugins use, with no HTTP."""

from __future__ import annotations

from typing import Any, Dict, Iterable, List

from cloudify import _engine
from cloudify.exceptions import UnsupportedName, refuse_unknown
from cloudify_rest_client.exceptions import CloudifyClientError


class Item(Dict[str, Any]):
    """An object, whose fields can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise UnsupportedName("REST client", name)


class Items(List[Item]):
    @property
    def items(self) -> list[Item]:
        return list(self)


def _ask(call: str, id: str | None = None, **details: object) -> Any:
    answer = _engine.ask("manager", call=call, id=id, **details)
    if "status" in answer:
        status = answer["status"]
        raise CloudifyClientError(f"{status}: {answer['message']}", status)
    return answer["result"]


def _filtered(items: Iterable[Any], filters: dict[str, Any]) -> Items:
    """Every list is whole, so options of paging and of fields are dropped."""

    def matches(item: Item, name: str, wanted: object) -> bool:
        choices = wanted if isinstance(wanted, list) else [wanted]
        return getattr(item, name) in choices

    dropped = ("_include", "_get_all_results")
    given = [
        (name, wanted)
        for name, wanted in filters.items()
        if name not in dropped and wanted is not None
    ]
    return Items(
        item
        for item in map(Item, items)
        if all(matches(item, *each) for each in given)
    )


class _ClientBase:
    def __init__(self, name: str):
        self._name = name

    def __getattr__(self, name: str) -> Any:
        raise UnsupportedName(self._name, name)


class _DeploymentValues(_ClientBase):
    def get(self, deployment_id: str) -> Item:
        section = self._name.rpartition(".")[2]
        values = _ask(section, deployment_id)
        return Item({"deployment_id": deployment_id, section: values})


class _Deployments(_ClientBase):
    outputs = _DeploymentValues("client.deployments.outputs")
    capabilities = _DeploymentValues("client.deployments.capabilities")

    def get(self, deployment_id: str, _include: object = None) -> Item:
        return Item(_ask("deployment", deployment_id))

    def list(self, **filters: Any) -> Items:
        return _filtered(map(self.get, _ask("deployment_ids")), filters)


class _NodeInstances(_ClientBase):
    def get(self, node_instance_id: str, _include: object = None) -> Item:
        own = _engine.ask("get", path=["deployment", "id"])
        for deployment in [own] + _ask("deployment_ids"):
            for instance in self.list(deployment, id=node_instance_id):
                return instance
        message = f"404: there is no node instance '{node_instance_id}'"
        raise CloudifyClientError(message, 404)

    def list(self, deployment_id: str | None = None, **filters: Any) -> Items:
        filters.setdefault("node_id", filters.pop("node_name", None))
        ids = [deployment_id] if deployment_id else _ask("deployment_ids")
        found = (each for id in ids for each in _ask("instances", id))
        return _filtered(found, filters)

    def update(
        self,
        node_instance_id: str,
        state: str | None = None,
        runtime_properties: dict[str, Any] | None = None,
        version: int | None = None,
    ) -> Item:
        _ask(
            "edit_instance",
            self.get(node_instance_id).deployment_id,
            instance=node_instance_id,
            state=state,
            runtime_properties=runtime_properties,
            version=version,
        )
        return self.get(node_instance_id)


class _Secrets(_ClientBase):
    def get(self, key: str) -> Item:
        return Item(_ask("secret", key))

    def list(self, **filters: Any) -> Items:
        return _filtered(_ask("secrets"), filters)

    def create(
        self,
        key: str,
        value: str,
        update_if_exists: bool = False,
        is_hidden_value: bool = False,
    ) -> Item:
        if update_if_exists and self.list(key=key):
            return self.update(key, value, is_hidden_value or None)
        made = _ask("create_secret", key, value=value, hidden=is_hidden_value)
        return Item(made)

    def update(
        self,
        key: str,
        value: str | None = None,
        is_hidden_value: bool | None = None,
    ) -> Item:
        was = self.get(key)
        value = was.value if value is None else value
        if is_hidden_value is None:
            is_hidden_value = was.is_hidden_value
        made = _ask("update_secret", key, value=value, hidden=is_hidden_value)
        return Item(made)

    def delete(self, key: str) -> None:
        _ask("delete_secret", key)


class Client(_ClientBase):
    deployments = _Deployments("client.deployments")
    node_instances = _NodeInstances("client.node_instances")
    secrets = _Secrets("client.secrets")


def get_rest_client() -> Client:
    return Client("REST client")


__getattr__ = refuse_unknown(__name__)
