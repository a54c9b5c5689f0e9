"""Node instances."""

from __future__ import annotations

from typing import Any, Sequence

from cloudify_rest_client._api import Collection, Fields, given
from cloudify_rest_client.responses import ListResponse, Resource


class NodeInstance(Resource):
    pass


class NodeInstancesClient(Collection[NodeInstance]):
    _kind = NodeInstance

    def list(self, *args: Any, **filters: Any) -> ListResponse[NodeInstance]:
        if args and isinstance(args[0], str):
            filters["deployment_id"], args = args[0], args[1:]
        filters.setdefault("node_id", filters.pop("node_name", None))
        evaluate = filters.pop("evaluate_functions", None)
        filters.setdefault("_evaluate_functions", evaluate)
        return super().list(*args, **filters)

    def get(
        self,
        node_instance_id: str,
        _include: Sequence[str] | None = None,
        evaluate_functions: bool = False,
    ) -> NodeInstance:
        query = given(
            _include=_include, _evaluate_functions=evaluate_functions or None
        )
        return self._one("GET", node_instance_id, query=query)

    def update(
        self,
        node_instance_id: str,
        state: str | None = None,
        runtime_properties: Fields | None = None,
        version: int | None = None,
        force: bool = False,
        **others: Any,
    ) -> NodeInstance:
        """With no version, it does not check for changes by others."""
        body = given(
            state=state,
            runtime_properties=runtime_properties,
            version=version,
            **others,
        )
        query = {"force": force or version is None}
        return self._one("PATCH", node_instance_id, query=query, body=body)
