"""Names for plugins that run programs which call the ctx command."""

from cloudify.exceptions import refuse_unknown

CTX_SOCKET_URL = "CTX_SOCKET_URL"


class ScriptException(Exception):
    """A script's wish to abort its operation, or to have it retried."""

    def __init__(self, message: object = None, retry: bool = False):
        super().__init__(message)
        self.retry = retry


__getattr__ = refuse_unknown(__name__)
