"""What the clients of all kinds of object share."""

from __future__ import annotations

from typing import Any, Callable, Dict, Generic, Mapping, NamedTuple, NoReturn
from typing import Sequence, TypeVar

from cloudify.exceptions import UnsupportedName
from cloudify_rest_client import exceptions
from cloudify_rest_client.responses import ListResponse, Resource

API_VERSION = "v3.1"

R = TypeVar("R", bound=Resource)
Fields = Dict[str, Any]


class Request(NamedTuple):
    method: str
    path: Sequence[str]  # The segments after /api/.
    query: Mapping[str, Sequence[str]]
    body: Mapping[str, Any]
    archive: bytes | None


class Response(NamedTuple):
    status: int
    body: Any  # JSON, or the bytes of a download.


Transport = Callable[[Request], Response]


def given(**fields: Any) -> Fields:
    """Those that are not None."""
    return {name: it for name, it in fields.items() if it is not None}


def _words(name: str, value: object) -> list[str]:
    several = isinstance(value, (list, tuple, set))
    values: Any = value if several else [value]
    words = [str(it).lower() if it is bool(it) else str(it) for it in values]
    return [",".join(words)] if name == "_include" else words


def send(
    transport: Transport,
    method: str,
    path: Sequence[str],
    query: Fields | None = None,
    body: Fields | None = None,
    archive: bytes | None = None,
) -> Any:
    """The answer's body. A refusal is raised."""
    words = {
        name: _words(name, value)
        for name, value in given(**(query or {})).items()
    }
    status, answer = transport(
        Request(method, [*map(str, path)], words, body or {}, archive)
    )
    if status < 300:
        return answer
    error = answer if isinstance(answer, dict) else {}
    code = error.get("error_code")
    kind = exceptions.ERROR_MAPPING.get(code, exceptions.CloudifyClientError)
    raise kind(error.get("message", str(answer)), None, status, code)


class Part:
    """A member of the client. What it lacks is refused by name."""

    def __init__(self, transport: Transport, name: str):
        self._transport = transport
        self._name = name

    def __getattr__(self, name: str) -> NoReturn:
        raise UnsupportedName("client." + vars(self).get("_name", ""), name)

    def _send(self, method: str, *path: str, **parts: Any) -> Any:
        return send(self._transport, method, [API_VERSION, *path], **parts)


class Collection(Part, Generic[R]):
    """The client of one kind of object, which has a route of its name."""

    _kind: type[R]

    def _one(self, method: str, *path: str, **parts: Any) -> R:
        return self._kind(self._send(method, self._route, *path, **parts))

    @property
    def _route(self) -> str:
        return self._name.replace("_", "-")

    def list(
        self,
        _include: Sequence[str] | None = None,
        sort: str | Sequence[str] | None = None,
        is_descending: bool = False,
        filter_id: str | None = None,
        filter_rules: Sequence[Fields] | None = None,
        constraints: Fields | None = None,
        **filters: Any,
    ) -> ListResponse[R]:
        """All that match, unless `_size` or `_offset` asks for a page."""
        query = given(_include=_include, _filter_id=filter_id, **filters)
        if sort:
            query["_sort"] = f"-{sort}" if is_descending else sort
        if "_size" not in query and "_offset" not in query:
            query["_get_all_results"] = True
        if constraints:
            raise UnsupportedName(f"client.{self._name}.list", "constraints")
        if filter_rules:
            rules = {"filter_rules": filter_rules}
            page = self._send(
                "POST", "searches", self._route, query=query, body=rules
            )
        else:
            page = self._send("GET", self._route, query=query)
        return ListResponse(map(self._kind, page["items"]), page["metadata"])


def time_text(time: Any) -> Any:
    """A datetime as text. Anything else stays as it is."""
    return time.isoformat() if hasattr(time, "isoformat") else time
