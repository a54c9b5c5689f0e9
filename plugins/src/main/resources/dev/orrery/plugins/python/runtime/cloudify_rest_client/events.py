"""Events and log lines."""

from __future__ import annotations

from typing import Any

from cloudify_rest_client._api import Collection, Part, Transport, time_text
from cloudify_rest_client.responses import ListResponse, Resource


class _Events(Collection[Resource]):
    _kind = Resource


class EventsClient(Part):
    def __init__(self, transport: Transport, name: str):
        super().__init__(transport, name)
        self._events = _Events(transport, name)

    def list(
        self,
        include_logs: bool = False,
        message: str | None = None,
        from_datetime: object = None,
        to_datetime: object = None,
        **filters: Any,
    ) -> ListResponse[Resource]:
        filters["type"] = ["cloudify_event"] + ["cloudify_log"] * include_logs
        filters["message.text"] = message
        if from_datetime or to_datetime:
            ends = (time_text(it or "") for it in (from_datetime, to_datetime))
            filters["_range"] = ",".join(["@timestamp", *ends])
        return self._events.list(**filters)

    def get(
        self,
        execution_id: str,
        from_event: int = 0,
        batch_size: int = 100,
        include_logs: bool = False,
    ) -> tuple[ListResponse[Resource], int]:
        """One batch, and how many there are in all."""
        batch = self.list(
            include_logs,
            execution_id=execution_id,
            sort="@timestamp",
            _offset=from_event,
            _size=batch_size,
        )
        return batch, batch.metadata.pagination.total
