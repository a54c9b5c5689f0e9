"""Sends the REST client's requests to the engine, with no HTTP."""

from __future__ import annotations

import binascii
from typing import Any, Callable

from cloudify import _engine
from cloudify_rest_client._api import Request, Response


def _ask(details: dict[str, Any]) -> Any:
    return _engine.ask("rest", **details)


# A workflow puts its own here, since its requests are journaled.
send: Callable[[dict[str, Any]], Any] = _ask


def exchange(request: Request) -> Response:
    details: dict[str, Any] = request._asdict()
    if request.archive is not None:
        encoded = binascii.b2a_base64(request.archive, newline=False)
        details["archive"] = encoded.decode()
    answer = send(details)
    if "file" in answer:
        return Response(answer["status"], binascii.a2b_base64(answer["file"]))
    return Response(answer["status"], answer["body"])
