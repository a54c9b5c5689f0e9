"""The nodes of deployments."""

from __future__ import annotations

from typing import Any, Sequence

from cloudify_rest_client._api import Collection
from cloudify_rest_client.responses import ListResponse, Resource


class Node(Resource):
    pass


class NodesClient(Collection[Node]):
    _kind = Node

    def list(self, *args: Any, **filters: Any) -> ListResponse[Node]:
        filters.setdefault("id", filters.pop("node_id", None))
        evaluate = filters.pop("evaluate_functions", None)
        filters.setdefault("_evaluate_functions", evaluate)
        return super().list(*args, **filters)

    def get(
        self,
        deployment_id: str,
        node_id: str,
        _include: Sequence[str] | None = None,
        evaluate_functions: bool = False,
    ) -> Node | None:
        """None if there is no such node, as in Cloudify."""
        found = self.list(
            _include,
            deployment_id=deployment_id,
            id=node_id,
            evaluate_functions=evaluate_functions,
        )
        return found[0] if found else None
