"""What the client raises."""

from cloudify.exceptions import refuse_unknown


class CloudifyClientError(Exception):
    """The engine has refused a call, with the status that REST would give."""

    def __init__(self, message: str, status_code: int = -1):
        super().__init__(message)
        self.status_code = status_code


__getattr__ = refuse_unknown(__name__)
