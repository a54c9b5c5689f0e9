"""What the server says of itself."""

from __future__ import annotations

from typing import Any, Sequence

from cloudify_rest_client._api import Fields, Part, send
from cloudify_rest_client.responses import ListResponse, Resource


class ManagerClient(Part):
    def get_status(self) -> Any:
        return self._send("GET", "status")

    def get_version(self) -> Any:
        return send(self._transport, "GET", ["version"])

    def get_config(
        self, name: str | None = None, scope: str | None = None
    ) -> Any:
        if name:
            return Resource(self._send("GET", "config", name))
        return self._list("config", scope=scope)

    def get_managers(
        self,
        hostname: str | None = None,
        _include: Sequence[str] | None = None,
    ) -> ListResponse[Resource]:
        return self._list("managers", hostname=hostname, _include=_include)

    def get_brokers(self) -> ListResponse[Resource]:
        return self._list("brokers")

    def get_db_nodes(self) -> ListResponse[Resource]:
        return self._list("db-nodes")

    def get_context(self, _include: Sequence[str] | None = None) -> Any:
        return self._send("GET", "provider", "context")

    def create_context(self, name: str, context: Fields) -> Any:
        body = {"name": name, "context": context}
        return self._send("POST", "provider", "context", body=body)

    update_context = create_context

    def _list(self, route: str, **query: Any) -> ListResponse[Resource]:
        page = self._send("GET", route, query=query)
        return ListResponse(map(Resource, page["items"]), page["metadata"])
