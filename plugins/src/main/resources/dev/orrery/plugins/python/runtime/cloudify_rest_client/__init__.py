"""A client of Cloudify's REST API. cloudify.manager has the engine's own."""

from cloudify.exceptions import refuse_unknown
from cloudify_rest_client import exceptions
from cloudify_rest_client.client import CloudifyClient

__all__ = ["CloudifyClient", "exceptions"]
__getattr__ = refuse_unknown(__name__)
