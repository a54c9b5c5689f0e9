"""Small helpers."""

from __future__ import annotations

import logging
import sys
import traceback
from types import TracebackType

from cloudify.exceptions import refuse_unknown


def exception_to_error_cause(
    exception: BaseException, tb: TracebackType | None
) -> dict[str, str]:
    """An item for the `causes` of an error."""
    kind = type(exception)
    lines = traceback.format_exception(kind, exception, tb)
    return {
        "message": str(exception),
        "traceback": "".join(lines),
        "type": kind.__name__,
    }


def setup_logger(
    logger_name: str, logger_level: int = logging.INFO
) -> logging.Logger:
    """A logger that writes to standard output, and so to the log."""
    logger = logging.getLogger(logger_name)
    logger.handlers = [logging.StreamHandler(sys.stdout)]
    logger.setLevel(logger_level)
    logger.propagate = False
    return logger


__getattr__ = refuse_unknown(__name__)
