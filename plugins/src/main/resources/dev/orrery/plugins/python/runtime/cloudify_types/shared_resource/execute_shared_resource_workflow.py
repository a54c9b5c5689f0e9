"""Plugins import this private name of Cloudify's."""

from typing import Any

from cloudify import ctx


def _get_target_shared_resource_client() -> Any:
    return ctx.target.node.properties.get("client", {})
