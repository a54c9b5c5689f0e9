"""Only its exceptions; cloudify.manager.get_rest_client gives the client."""

from cloudify.exceptions import lacks
from cloudify_rest_client import exceptions

__all__ = ["exceptions"]
__getattr__ = lacks(__name__)
