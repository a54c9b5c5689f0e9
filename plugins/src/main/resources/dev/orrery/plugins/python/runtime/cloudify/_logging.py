"""Loggers whose lines go to the engine."""

import logging
from typing import Callable

_LEVELS = ("debug", "debug", "info", "warning", "error")


def logger(name: str, send: Callable[[str, str], object]) -> logging.Logger:
    """A logger that hands each line's level and text to `send`."""

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send(_LEVELS[min(record.levelno // 10, 4)], self.format(record))

    result = logging.getLogger(name)
    result.setLevel(logging.DEBUG)
    result.handlers = [Handler()]
    result.propagate = False
    return result
