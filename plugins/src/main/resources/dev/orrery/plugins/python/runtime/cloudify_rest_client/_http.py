"""Sends the client's requests to a server over HTTP."""

from __future__ import annotations

import json
import ssl
import uuid
from typing import Mapping
from urllib import parse, request as http

from cloudify_rest_client._api import Request, Response


def exchange(
    request: Request,
    origin: str,
    headers: Mapping[str, str],
    cert: str | None,
    trust_all: bool,
    timeout: float,
) -> Response:
    path = "/".join(parse.quote(each, safe="") for each in request.path)
    url = f"{origin}/api/{path}?{parse.urlencode(request.query, doseq=True)}"
    tls = ssl.create_default_context(cafile=cert)
    if trust_all:
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    # With no handler of redirects, credentials never go to another server.
    opener = http.OpenerDirector()
    opener.add_handler(http.ProxyHandler())
    opener.add_handler(http.HTTPHandler())
    opener.add_handler(http.HTTPSHandler(context=tls))
    opener.add_handler(http.UnknownHandler())
    media_type, content = _body_of(request)
    outgoing = http.Request(
        url,
        None if request.method == "GET" else content,
        {"Content-Type": media_type, **headers},
        method=request.method,
    )
    with opener.open(outgoing, timeout=timeout) as answer:
        body = answer.read()
        is_json = answer.headers.get_content_type() == "application/json"
        return Response(
            answer.status, json.loads(body) if is_json and body else body
        )


def _body_of(request: Request) -> tuple[str, bytes]:
    fields = json.dumps(request.body).encode()
    if request.archive is None and "application_file_name" not in request.body:
        return "application/json", fields
    boundary = uuid.uuid4().hex
    parts = {"params": fields, "blueprint_archive": request.archive}
    form = b"".join(
        f"--{boundary}\r\nContent-Disposition: form-data;"
        f' name="{name}"\r\n\r\n'.encode() + content + b"\r\n"
        for name, content in parts.items()
        if content is not None
    )
    media_type = f"multipart/form-data; boundary={boundary}"
    return media_type, form + f"--{boundary}--\r\n".encode()
