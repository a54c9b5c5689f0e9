"""Calls to the engine. CtxEndpoint.java has the protocol."""

from __future__ import annotations

import itertools
import json
import os
from typing import Any

from cloudify.exceptions import NonRecoverableError

# Read now, because scripts change their environment.
_ENDPOINT = os.environ.get("CTX_SOCKET_URL", "").partition("fifo://")[2]
_numbers = itertools.count()


class ChannelClosed(NonRecoverableError):
    """The engine no longer listens."""


def ask(action: str, **details: object) -> Any:
    """The engine's answer, as a value."""
    return json.loads(ask_for_bytes(action, **details))


def ask_for_bytes(action: str, **details: object) -> bytes:
    """The engine's answer. That to a download is the path written."""
    request = json.dumps({"action": action, **details}).encode()
    try:
        kind, text, reply = _exchange(b"python\0" + request + b"\0")
    except FileNotFoundError:
        kind = b""
    if kind == b"print":
        return text
    if kind in (b"file", b"save"):
        with open(reply, "rb") as content:
            os.remove(reply)
            if kind == b"file":
                return content.read()
            with open(text, "wb") as target:
                target.writelines(iter(lambda: content.read(1 << 20), b""))
        return text
    if kind == b"fail":
        raise NonRecoverableError(os.fsdecode(text))
    raise ChannelClosed("the operation has ended")


def _exchange(request: bytes) -> tuple[bytes, bytes, str]:
    """The reply's kind, its text, and where its file is if it has one."""
    if not _ENDPOINT:
        raise NonRecoverableError("CTX_SOCKET_URL does not name an operation")
    launcher, attempt = os.path.split(_ENDPOINT)
    call_id = f"{os.getpid()}-{next(_numbers)}"
    call = f"{_ENDPOINT}/.{call_id}"
    os.mkfifo(call + ".wait", 0o600)
    with open(os.open(call + ".wait", os.O_RDWR), "rb") as waiting:
        with open(call + ".request", "wb") as file:
            file.write(request)
        with open(os.open(launcher + "/events", os.O_RDWR), "wb") as events:
            events.write(f"call {attempt} {call_id}\n".encode())
        kind, _, escaped = waiting.readline()[:-1].partition(b" ")
    plain, *escapes = escaped.split(b"\\")
    rest = (bytes([int(part[:4], 8)]) + part[4:] for part in escapes)
    return kind, plain + b"".join(rest), call + ".reply"
