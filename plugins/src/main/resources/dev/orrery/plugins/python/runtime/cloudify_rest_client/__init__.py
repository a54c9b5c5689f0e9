"""Only its exceptions; cloudify.manager.get_rest_client gives the client."""

from cloudify.exceptions import refuse_unknown
from cloudify_rest_client import exceptions

__all__ = ["exceptions"]
__getattr__ = refuse_unknown(__name__)
