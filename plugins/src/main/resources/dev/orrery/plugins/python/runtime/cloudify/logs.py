"""Loggers for a plugin's own classes and libraries."""

from __future__ import annotations

import logging
from typing import Any

from cloudify.exceptions import refuse_unknown

# The AWS plugin, which imports this module, has botocore print each response.
# Some hold new credentials, and here what is printed goes into the log.
logging.getLogger("botocore.parsers").addFilter(
    lambda record: record.levelno > logging.DEBUG
)


class CloudifyCtxLoggingHandler(logging.Handler):
    """Passes a library's records on to `ctx.logger`."""

    def __init__(self, ctx: Any):
        super().__init__()
        self.ctx = ctx

    def emit(self, record: logging.LogRecord) -> None:
        self.ctx.logger.log(record.levelno, self.format(record))


def init_cloudify_logger(
    handler: logging.Handler,
    logger_name: str,
    logging_level: int = logging.DEBUG,
) -> logging.Logger:
    """A logger whose only handler is the given one."""
    # Not below "ctx", or the operation's log would get every record too.
    logger = logging.getLogger(f"cloudify.{logger_name}")
    logger.setLevel(logging_level)
    logger.handlers = [handler]
    return logger


__getattr__ = refuse_unknown(__name__)
