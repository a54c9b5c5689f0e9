"""The running operation's context and inputs."""

from __future__ import annotations

import contextlib
from typing import Any, Dict, Iterator, cast

from cloudify import _engine
from cloudify.context import CloudifyContext
from cloudify.exceptions import UnsupportedName


class Parameters(Dict[str, Any]):
    """The inputs, which can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no input '{name}'") from None


class NotInContext(RuntimeError):
    """Never raised: a process has its context from start to end."""


class CurrentContext:
    """What `ctx` stands for. All of an operation's threads share it."""

    def __init__(self) -> None:
        self._original = self._ctx = CloudifyContext()

    def get_ctx(self) -> CloudifyContext:
        return self._ctx

    def get_parameters(self) -> Parameters:
        return ctx_parameters

    def set(self, ctx: CloudifyContext, parameters: object = None) -> None:
        if not isinstance(ctx, _ContextProxy):
            self._ctx = ctx

    def clear(self) -> None:
        self._ctx = self._original

    @contextlib.contextmanager
    def push(
        self, ctx: CloudifyContext, parameters: object = None
    ) -> Iterator[CurrentContext]:
        before = self._ctx
        self.set(ctx)
        try:
            yield self
        finally:
            self._ctx = before


class _ContextProxy:
    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Plugins ask whether what they were given is a CloudifyContext."""
        return type(current_ctx.get_ctx())

    def __getattr__(self, name: str) -> Any:
        return getattr(current_ctx.get_ctx(), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(current_ctx.get_ctx(), name, value)

    def _get_current_object(self) -> CloudifyContext:
        return current_ctx.get_ctx()


current_ctx = CurrentContext()
ctx = cast(CloudifyContext, _ContextProxy())
# A setup.py may import its package, and so this one, outside any operation.
ctx_parameters = Parameters(_engine.ask("inputs") if _engine._ENDPOINT else {})
workflow_parameters = ctx_parameters


def __getattr__(name: str) -> Any:
    if name != "workflow_ctx":
        raise UnsupportedName(__name__, name)
    # Imported late, because operations have no use for it.
    from cloudify.workflows import ctx as workflow_ctx

    return workflow_ctx
