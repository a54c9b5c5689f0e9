"""Properties as real dicts, which scripts may pass to anything."""

from __future__ import annotations

import _thread
import contextlib
import json
import os
import signal
import time
from typing import Any, Dict, Iterator, Mapping, NoReturn, Sequence

from cloudify import _engine, _pipes
from cloudify.exceptions import NonRecoverableError

SECONDS_BETWEEN_SENDS = 0.25
# How far a value that cannot be stored is searched for parts that can.
MAX_DEPTH = 20
NOT_JSON = (TypeError, ValueError, RecursionError)

_tracked: list[RuntimeProperties] = []
_lock = _thread.RLock()  # type: ignore[attr-defined]
_owner_pid = os.getpid()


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
    pop = setdefault = update = __ior__ = _refuse  # type: ignore[assignment]


class RuntimeProperties(_Properties):
    """Finds its changes by comparison, so it sees those made at any depth."""

    def __init__(self, path: Sequence[str | int]):
        self._path = path
        self.read("get")
        if not _tracked:
            _thread.start_new_thread(_keep_sending, ())
        _tracked.append(self)

    def read(self, action: str) -> None:
        """With "reload", the engine first drops what it has not stored."""
        with _lock:
            text = _engine.ask_for_bytes(action, path=self._path)
            self._stored = json.loads(text)
            self._sent = text.decode()
            self._refusals: list[str] = []
            self.replace(json.loads(text))
            self.mark_committed()

    def receive(self) -> None:
        """Takes in what the ctx command has written, and touches no more."""
        with _lock:
            self.send()
            text = _engine.ask_for_bytes("get", path=self._path)
            before, self._stored = self._stored, json.loads(text)
            for change in _changes([], before, json.loads(text)):
                _apply(change, self)

    @property
    def dirty(self) -> bool:
        """Whether they have changed since they were read or committed."""
        return bool(self != json.loads(self._committed))

    @dirty.setter
    def dirty(self, value: bool) -> None:
        self._set_changed()

    def _set_changed(self) -> None:
        """Plugins point out nested changes, which are found without that."""

    def mark_committed(self) -> None:
        self._committed = self._sent

    def replace(self, values: Mapping[str, Any]) -> None:
        replacement = dict(values)
        with _lock:
            self.clear()
            self.update(replacement)

    def send(self) -> list[str]:
        """Sends all that can be stored, and returns why the rest cannot."""
        with _lock:
            problems: list[str] = []
            try:
                text = json.dumps(self)
            except NOT_JSON:
                text = json.dumps(_storable([], self, self._stored, problems))
            if text != self._sent:
                changes = list(_changes([], self._stored, json.loads(text)))
                self._refusals = self._write(changes) if changes else []
                self._sent = text
            return problems + self._refusals

    def _write(self, changes: list[dict[str, Any]]) -> list[str]:
        """Sends again, in smaller parts, what the engine refuses."""
        try:
            _engine.ask("write", path=self._path, changes=changes)
        except _engine.ChannelClosed:
            raise
        except NonRecoverableError as error:
            if len(changes) > 1:
                return [why for each in changes for why in self._write([each])]
            keys, value = changes[0]["keys"], changes[0].get("value")
            parts = []
            if isinstance(value, dict) and len(keys) < MAX_DEPTH:
                parts = list(_changes(keys, {}, value))
            return self._write(parts) if parts else [f"{_prefix(keys)}{error}"]
        for change in changes:
            _apply(change, self._stored)
        return []


def _apply(change: dict[str, Any], parent: dict[str, Any]) -> None:
    *parents, key = change["keys"]
    for step in parents:
        if not isinstance(parent.get(step), dict):
            parent[step] = {}
        parent = parent[step]
    if "value" in change:
        parent[key] = change["value"]
    else:
        parent.pop(key, None)


def send_all() -> None:
    """Hands the engine every change that it has not seen yet."""
    problems = [why for each in _tracked for why in each.send()]
    if problems:
        raise NonRecoverableError("; ".join(problems[:10]))


def commit_all() -> bool:
    """Makes every change durable, unless another operation was faster."""
    send_all()
    if not _engine.ask("commit"):
        return False
    for each in _tracked:
        each.mark_committed()
    return True


def receive_all() -> None:
    for each in _tracked:
        each.receive()


def send_at_sigterm() -> None:
    """A timeout, a kill and an engine shutdown all begin with SIGTERM."""

    def send_and_exit(number: int, frame: object) -> None:
        send_quietly()
        signal.signal(number, signal.SIG_DFL)
        if os.getpid() == _owner_pid:  # A child's pipes may be its parent's.
            with contextlib.suppress(OSError):
                _pipes.drain()
        os.kill(os.getpid(), number)

    global _owner_pid
    _owner_pid = os.getpid()  # An operation may be forked after this import.
    signal.signal(signal.SIGTERM, send_and_exit)
    os.register_at_fork(after_in_child=_after_fork)


def _after_fork() -> None:
    global _lock
    _lock = type(_lock)()  # The thread that held it was not forked.


def _keep_sending() -> None:
    """For a script that handles SIGTERM itself, or is stuck outside Python."""
    while True:
        time.sleep(SECONDS_BETWEEN_SENDS)
        send_quietly()


def send_quietly() -> None:
    if os.getpid() == _owner_pid:  # A forked child has only a stale copy.
        for properties in _tracked:
            # The script's end reports what is still wrong by then.
            with contextlib.suppress(Exception):
                properties.send()


def _storable(
    parents: list[tuple[Any, Any]], value: Any, old: Any, problems: list[str]
) -> Any:
    """The value, with each non-JSON part set back to `old` (... if absent).

    `parents` has a container and a key for each level above it.
    """
    try:
        json.dumps(value)
        return value
    except NOT_JSON as error:
        name = _prefix([key for _, key in parents])
        why = f"{name}runtime properties must be JSON values: {error}"
    if len(parents) >= MAX_DEPTH or any(value is each for each, _ in parents):
        value = None
    if isinstance(value, (list, tuple)):
        return [
            _storable(parents + [(value, index)], item, None, problems)
            for index, item in enumerate(value)
        ]
    if not isinstance(value, dict):
        problems.append(why)
        return old
    parts = {}
    for key, item in value.items():
        if not isinstance(key, (str, int, float, type(None))):
            problems.append(f"{_prefix([key])}its key is no text")
            continue
        was = old.get(key, ...) if isinstance(old, dict) else ...
        part = _storable(parents + [(value, key)], item, was, problems)
        if part is not ...:
            parts[key] = part
    return parts


def _prefix(keys: list[Any]) -> str:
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
