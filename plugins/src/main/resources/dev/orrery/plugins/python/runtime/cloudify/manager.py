"""The engine, as plugins reach Cloudify's manager."""

from __future__ import annotations

from cloudify import _rest
from cloudify.exceptions import refuse_unknown
from cloudify_rest_client.client import Client
from cloudify_rest_client.exceptions import ForbiddenError

TENANT = "default_tenant"


def get_rest_client(tenant: str | None = None) -> Client:
    """It needs no server, and acts as the user of the execution."""
    if tenant not in (None, TENANT):
        raise ForbiddenError(f"the only tenant is {TENANT}", status_code=403)
    return Client(_rest.exchange)


__getattr__ = refuse_unknown(__name__)
