"""The running operation's context and inputs."""

from typing import Any, Dict

from cloudify import _engine
from cloudify.context import CloudifyContext


class Parameters(Dict[str, Any]):
    """The inputs, which can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no input '{name}'") from None


ctx = CloudifyContext()
ctx_parameters = Parameters(_engine.ask("inputs"))
workflow_parameters = ctx_parameters


def __getattr__(name: str) -> Any:
    if name != "workflow_ctx":
        raise AttributeError(f"Orrery's cloudify.state lacks '{name}'")
    # Imported late, because operations have no use for it.
    from cloudify.workflows import ctx as workflow_ctx

    return workflow_ctx
