"""Small helpers."""

from __future__ import annotations

import logging
import os
import string
import sys
import traceback
from types import TracebackType
from typing import Any, Mapping, Sequence

from cloudify import constants
from cloudify.exceptions import UnsupportedName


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
    logger_name: str,
    logger_level: int = logging.INFO,
    handlers: Sequence[logging.Handler] | None = None,
    remove_existing_handlers: bool = True,
    logger_format: str | None = None,
    propagate: bool = False,
) -> logging.Logger:
    """A logger that writes to standard output, and so to the log."""
    logger = logging.getLogger(logger_name)
    if remove_existing_handlers:
        logger.handlers = []
    for handler in handlers or [logging.StreamHandler(sys.stdout)]:
        handler.setFormatter(logging.Formatter(logger_format))
        logger.addHandler(handler)
    logger.setLevel(logger_level)
    logger.propagate = propagate
    return logger


def get_tenant_name() -> str:
    return constants.DEFAULT_TENANT_NAME


def id_generator(
    size: int = 6, chars: str = string.ascii_uppercase + string.digits
) -> str:
    import secrets

    return "".join(secrets.choice(chars) for _ in range(size))


def get_exec_tempdir() -> str:
    """Where to put temporary files that are to be run."""
    import tempfile

    return os.environ.get("CFY_EXEC_TEMP") or tempfile.gettempdir()


def create_temp_folder() -> str:
    import tempfile

    return tempfile.mkdtemp(dir=get_exec_tempdir())


class internal:
    @staticmethod
    def get_install_method(properties: Mapping[str, Any]) -> Any:
        """What a host's properties say about its agent."""
        wanted = properties.get("install_agent")
        if wanted is True:
            return constants.AGENT_INSTALL_METHOD_REMOTE
        if wanted is False:
            return constants.AGENT_INSTALL_METHOD_NONE
        return (properties.get("agent_config") or {}).get("install_method")


def __getattr__(name: str) -> Any:
    if name not in ("LocalCommandRunner", "CommandExecutionResponse"):
        raise UnsupportedName(__name__, name)
    # Imported late: subprocess is slow to load, and few scripts need it.
    from cloudify import _commands

    return getattr(_commands, name)
