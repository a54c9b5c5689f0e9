"""Calls a task of the fabric plugin: NAME FILE, or MODULE.FUNCTION ''."""

from __future__ import annotations

import atexit
import importlib
import importlib.abc
import importlib.util
import io
import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, Sequence

from cloudify import _engine, _fabric_1, _operation, _script
from cloudify.exceptions import HttpException, NonRecoverableError
from cloudify.state import ctx, ctx_parameters


class BlueprintModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports the blueprint's own Python files, when nothing else has them."""

    def __init__(self, task: str) -> None:
        self.task_module = task.rpartition(".")[0]

    def find_spec(
        self,
        name: str,
        path: Sequence[str] | None,
        target: types.ModuleType | None = None,
    ) -> ModuleSpec | None:
        if path and path != [__name__]:
            return None
        stem = name.replace(".", "/")
        for file in (stem + "/__init__.py", stem + ".py"):
            try:
                source = ctx.get_resource(file)
            except HttpException:
                continue
            spec = ModuleSpec(name, self, origin=file, loader_state=source)
            if file != stem + ".py":
                spec.submodule_search_locations = [__name__]
            return spec
        if not self.task_module.startswith(name + "."):
            return None
        # The folders that lead to the task need no __init__.py.
        spec = ModuleSpec(name, self, origin=stem, loader_state="")
        spec.submodule_search_locations = [__name__]
        return spec

    def exec_module(self, module: types.ModuleType) -> None:
        spec: Any = module.__spec__
        exec(compile(spec.loader_state, spec.origin, "exec"), vars(module))


def fabric_package() -> types.ModuleType:
    """The installed one, or else an empty one that says what is missing."""
    for name in ("fabric2", "fabric"):
        if importlib.util.find_spec(name):
            return importlib.import_module(name)

    def missing(name: str) -> None:
        if name.startswith("__"):
            raise AttributeError(name)
        raise NonRecoverableError(
            f"fabric.{name} needs the fabric package, and {sys.executable}"
            " lacks it; the calls of fabric.api work without it"
        )

    empty = types.ModuleType("fabric")
    vars(empty).update(__path__=[], __getattr__=missing)
    return empty


def connection(login: dict[str, Any]) -> Any:
    """Fabric's own, which accepts only the host key that the engine did."""
    fabric: Any = sys.modules["fabric"]
    paramiko: Any = importlib.import_module("paramiko")
    arguments = {"allow_agent": False, "look_for_keys": False}
    if login["password"]:
        arguments["password"] = login["password"]
    if login["key"]:
        arguments["pkey"] = private_key(paramiko, login)
    env = _fabric_1.env
    config = fabric.Config(
        overrides={
            "load_ssh_configs": False,
            "run": {
                "in_stream": False,
                "warn": bool(env.get("warn_only")),
                "env": env.get("shell_env") or {},
            },
            "sudo": {
                "password": env.get("sudo_password") or login["password"]
            },
            "timeouts": {"command": env.get("command_timeout") or None},
        },
        lazy=True,
    )
    made = fabric.Connection(
        login["host"],
        login["user"],
        login["port"],
        config,
        gateway=login["jump"] and connection(login["jump"]),
        connect_kwargs=arguments,
        inline_ssh_env=True,
    )
    known = paramiko.hostkeys.HostKeyEntry.from_line(login["known_as"])
    made.client.get_host_keys().add(
        known.hostnames[0], known.key.get_name(), known.key
    )
    made.client.set_missing_host_key_policy(paramiko.RejectPolicy())
    atexit.register(close, made)
    return made


def close(made: Any) -> None:
    """A thread that still decrypts while OpenSSL unloads crashes Python."""
    transport = made.transport
    made.close()
    if transport is not None:
        transport.join(10)


def private_key(paramiko: Any, login: dict[str, Any]) -> Any:
    for kind in (paramiko.Ed25519Key, paramiko.ECDSAKey, paramiko.RSAKey):
        try:
            text = io.StringIO(login["key"])
            return kind.from_private_key(text, login["passphrase"])
        except paramiko.SSHException:
            continue
    raise NonRecoverableError("the fabric package cannot read this key")


def call(name: str, file: str) -> object:
    package: Any = fabric_package()
    sys.modules["fabric"] = sys.modules["fabric2"] = package
    _fabric_1.add_modules(_engine.ask("fabric_env"))
    sys.meta_path.append(BlueprintModules(name))

    task = _script.load_function(name, file)
    properties = ctx_parameters.get("task_properties") or {}
    if not isinstance(task, vars(package).get("Task", ())):
        return task(**properties)
    with connection(_fabric_1.ask("fabric_login")) as opened:
        return task(opened, **properties)


if __name__ == "__main__":
    _operation.run(lambda: call(*sys.argv[1:]))
