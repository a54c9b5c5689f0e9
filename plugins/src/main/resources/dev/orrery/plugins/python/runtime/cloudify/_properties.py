"""Properties as real dicts, which scripts may pass to anything."""

from __future__ import annotations

import _thread
import contextlib
import json
import os
import signal
import time
from typing import Any, Dict, Iterator, Mapping, NoReturn, Sequence

from cloudify import _engine
from cloudify.exceptions import NonRecoverableError

SECONDS_BETWEEN_SENDS = 0.25
# How far a value that cannot be stored is searched for parts that can.
DEEPEST_SEARCH = 20
NOT_JSON = (TypeError, ValueError, RecursionError)

_opened: list[RuntimeProperties] = []
_sending = _thread.RLock()  # type: ignore[attr-defined]
_owner = os.getpid()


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
        self.read("get")
        if not _opened:
            _thread.start_new_thread(_keep_sending, ())
        _opened.append(self)

    def read(self, action: str) -> None:
        """With "reload", the engine first drops what it has not stored."""
        with _sending:
            text = _engine.ask_for_bytes(action, path=self._path)
            self._known = json.loads(text)
            self._sent = text.decode()
            self._problems: list[str] = []
            self.replace(json.loads(text))

    def replace(self, values: Mapping[str, Any]) -> None:
        replacement = dict(values)
        with _sending:
            self.clear()
            self.update(replacement)

    def send(self) -> list[str]:
        """Hands over all that can be stored, and says why the rest cannot."""
        with _sending:
            odd: list[str] = []
            try:
                text = json.dumps(self)
            except NOT_JSON:
                text = json.dumps(_json_part([], self, self._known, odd))
            if text != self._sent:
                changes = list(_changes([], self._known, json.loads(text)))
                self._problems = self._write(changes) if changes else []
                self._sent = text
            return odd + self._problems

    def _write(self, changes: list[dict[str, Any]]) -> list[str]:
        """What the engine refuses is offered again in parts."""
        try:
            _engine.ask("write", path=self._path, changes=changes)
        except _engine.Gone:
            raise
        except NonRecoverableError as refusal:
            if len(changes) > 1:
                return [why for each in changes for why in self._write([each])]
            keys, value = changes[0]["keys"], changes[0].get("value")
            parts = []
            if isinstance(value, dict) and len(keys) < DEEPEST_SEARCH:
                parts = list(_changes(keys, {}, value))
            return self._write(parts) if parts else [f"{_name(keys)}{refusal}"]
        for change in changes:
            *way, key = change["keys"]
            parent = self._known
            for step in way:
                if not isinstance(parent.get(step), dict):
                    parent[step] = {}
                parent = parent[step]
            if "value" in change:
                parent[key] = change["value"]
            else:
                parent.pop(key, None)
        return []


def send_all() -> None:
    """Hands the engine every change that it has not seen yet."""
    problems = [why for each in _opened for why in each.send()]
    if problems:
        raise NonRecoverableError("; ".join(problems[:10]))


def send_at_sigterm() -> None:
    """A time-out, a kill and the engine's end all begin with that signal."""

    def last_words(number: int, frame: object) -> None:
        _send_quietly()
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)

    signal.signal(signal.SIGTERM, last_words)
    os.register_at_fork(after_in_child=_after_fork)


def _after_fork() -> None:
    global _sending
    _sending = type(_sending)()  # Its holder may not have been copied.


def _keep_sending() -> None:
    """For a script that handles SIGTERM itself, or is stuck outside Python."""
    while True:
        time.sleep(SECONDS_BETWEEN_SENDS)
        _send_quietly()


def _send_quietly() -> None:
    if os.getpid() == _owner:  # A forked child has only a stale copy.
        for properties in _opened:
            # The script's end reports what is still wrong by then.
            with contextlib.suppress(Exception):
                properties.send()


def _json_part(
    way: list[tuple[Any, Any]], value: Any, old: Any, odd: list[str]
) -> Any:
    """The value, with each part that is no JSON as it was (... if absent).

    The way leads to it, in pairs of a container and a key.
    """
    try:
        json.dumps(value)
        return value
    except NOT_JSON as error:
        name = _name([key for _, key in way])
        why = f"{name}runtime properties must be JSON values: {error}"
    if len(way) >= DEEPEST_SEARCH or any(value is outer for outer, _ in way):
        value = None
    if isinstance(value, (list, tuple)):
        return [
            _json_part(way + [(value, index)], item, None, odd)
            for index, item in enumerate(value)
        ]
    if not isinstance(value, dict):
        odd.append(why)
        return old
    parts = {}
    for key, item in value.items():
        if not isinstance(key, (str, int, float, type(None))):
            odd.append(f"{_name([key])}its key is no text")
            continue
        was = old.get(key, ...) if isinstance(old, dict) else ...
        part = _json_part(way + [(value, key)], item, was, odd)
        if part is not ...:
            parts[key] = part
    return parts


def _name(keys: list[Any]) -> str:
    return f"'{'.'.join(map(str, keys))}' is not stored: " if keys else ""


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
