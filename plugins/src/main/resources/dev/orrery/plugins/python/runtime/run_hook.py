"""Calls the MODULE.FUNCTION of a hook in Cloudify's hooks.conf."""

from __future__ import annotations

import sys
from typing import Any, cast

from cloudify import _engine, _logging, _operation, _script, manager
from cloudify.state import ctx_parameters, current_ctx


class HookContext:
    """What `ctx` is in a hook."""

    type = "hook"

    def __init__(self, context: dict[str, Any]):
        self.tenant_name = context["tenant_name"]
        self.rest_token = context["rest_token"]
        self.logger = _logging.logger("ctx", self._log)

    def _log(self, level: str, text: str) -> None:
        _engine.ask("log", level=level, message=text)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a hook's ctx has no '{name}'")


def call(name: str) -> None:
    function = _script.load_function(name)
    tokens = manager.get_rest_client().tokens
    # The expiry is for a hook that is killed.
    token = tokens.create(f"for the hook {name}", "+1 hour")
    try:
        context = {**_engine.ask("hook"), "rest_token": token["value"]}
        current_ctx.set(cast(Any, HookContext(context)))
        function(context, **ctx_parameters)
    finally:
        tokens.delete(token["id"])


if __name__ == "__main__":
    _operation.run(lambda: call(sys.argv[1]))
