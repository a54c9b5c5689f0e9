"""Properties as real dicts, which scripts may pass to anything."""

from __future__ import annotations

import json
from typing import Any, Dict, Iterator, NoReturn, Sequence

from cloudify import _engine
from cloudify.exceptions import NonRecoverableError

_opened: list[RuntimeProperties] = []


class _Properties(Dict[str, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dict, with no tie to the engine."""
        return dict, (dict(self),)


class NodeProperties(_Properties):
    """A node's properties, which are read-only."""

    def get_all(self) -> dict[str, Any]:
        return dict(self)

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NonRecoverableError("node properties are read-only")

    __setitem__ = __delitem__ = _refuse
    clear = popitem = _refuse
    pop = setdefault = update = _refuse  # type: ignore[assignment]


class RuntimeProperties(_Properties):
    """Finds its changes by comparison, so it sees those made at any depth."""

    def __init__(self, path: Sequence[str | int]):
        self._path = path
        self.reload()
        _opened.append(self)

    def reload(self) -> None:
        self._known = _engine.ask_for_bytes("get", path=self._path)
        self.clear()
        self.update(json.loads(self._known))

    def send(self) -> None:
        try:
            now = json.dumps(self).encode()
        except (TypeError, ValueError) as error:
            raise NonRecoverableError(
                f"runtime properties must be JSON values: {error}"
            ) from None
        changes = list(_changes([], json.loads(self._known), json.loads(now)))
        if changes:
            _engine.ask("write", path=self._path, changes=changes)
        self._known = now


def send_all() -> None:
    """Hands the engine every change that it has not seen yet."""
    for properties in _opened:
        properties.send()


def _changes(
    keys: list[str], old: dict[str, Any], new: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """The narrowest writes that turn old into new: they conflict least."""
    for key in old:
        if key not in new:
            yield {"keys": keys + [key]}
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            yield from _changes(keys + [key], old[key], value)
        # Compared as JSON, because Python takes 1, 1.0 and True for equal.
        elif key not in old or json.dumps(old[key]) != json.dumps(value):
            yield {"keys": keys + [key], "value": value}
