"""The objects and lists that the client returns."""

from __future__ import annotations

from typing import Any, Dict, Iterable, List, Mapping, TypeVar

from cloudify.exceptions import UnsupportedName

T = TypeVar("T")


class Resource(Dict[str, Any]):
    """An object, whose fields can also be read as attributes."""

    # The fields whose items are objects too, and not the user's own values.
    _NESTED = ("labels", "workflows")

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise UnsupportedName("REST client", name)
        if name in self._NESTED and isinstance(self[name], list):
            return [Resource(each) for each in self[name]]
        return self[name]


class ListResponse(List[T]):
    """One page, or all results. `metadata.pagination` says how many exist."""

    def __init__(self, items: Iterable[T], metadata: Mapping[str, Any]):
        super().__init__(items)
        pagination = Resource(metadata.get("pagination") or {})
        self.metadata = Resource(metadata, pagination=pagination)

    @property
    def items(self) -> list[T]:
        return self

    def one(self) -> T:
        if len(self) != 1:
            raise ValueError(f"expected one result, and got {len(self)}")
        return self[0]
