"""Fabric 1's common calls, over the engine's connection to the host."""

from __future__ import annotations

import base64
import contextlib
import glob
import os
import posixpath
import shlex
import subprocess
import sys
import types
from typing import IO, Any, Dict, Iterator, NoReturn

from cloudify import _engine, decorators
from cloudify.exceptions import NonRecoverableError, RecoverableError


class Env(Dict[str, Any]):
    """The settings, which can also be reached as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = value


class Result(str):
    """What a command printed, and how it ended."""

    command = stdout = stderr = ""
    return_code = 0
    succeeded = failed = False


class Paths(list):  # type: ignore[type-arg]
    """The files that were written. With warn_only, others may have failed."""

    failed: list[str] = []
    succeeded = property(lambda self: not self.failed)


env = Env(shell="/bin/bash -l -c", cwd="", command_prefixes=[], shell_env={})


def ask(action: str, user: str | None = None, **details: object) -> Any:
    plain = (str, int, float, list, dict)
    now = {k: v for k, v in env.items() if isinstance(v, plain)}
    if user:
        now["sudo_user"] = user
    return _engine.ask(action, env=now, **details)


def _result(command: str, answer: Any, tolerant: bool, ok: Any = ()) -> Result:
    result = Result(answer["stdout"].strip())
    result.command, result.return_code = command, answer["status"]
    result.stdout, result.stderr = str(result), answer["stderr"].strip()
    ok = ok or env.get("ok_ret_codes", [0])
    result.succeeded = result.return_code in ok
    result.failed = not result.succeeded
    if result.failed and not (tolerant or env.get("warn_only")):
        # Whole lines, since the end of a secret would not be masked.
        lines = (result.stderr or result).splitlines()[-10:]
        output = "\n".join(x[:500] + ("..." if x[500:] else "") for x in lines)
        abort(f"'{command}' exited with status {result.return_code}: {output}")
    return result


def run(
    command: str,
    shell: bool = True,
    pty: bool = True,
    combine_stderr: bool | None = None,
    quiet: bool = False,
    warn_only: bool = False,
    timeout: float | None = None,
    **options: Any,
) -> Result:
    """There is never a terminal, and always a shell."""
    for name in set(options) - {"sudo", "user"}:
        raise NonRecoverableError(f"Orrery's fabric.api lacks '{name}'")
    steps = [f"cd {_quoted(env.cwd)}"] if env.cwd else []
    with settings(command_timeout=timeout or env.get("command_timeout")):
        answer = ask(
            "fabric_run",
            command=" && ".join(steps + env.command_prefixes + [command]),
            combine_stderr=combine_stderr is not False,
            quiet=quiet or env.get("hidden"),
            **options,
        )
    return _result(command, answer, quiet or warn_only)


def sudo(command: str, *args: Any, **options: Any) -> Result:
    return run(command, *args, sudo=True, **options)


def local(command: str, capture: bool = False) -> Result:
    done = subprocess.run(
        command, shell=True, capture_output=capture, text=True
    )
    answer = {
        "status": done.returncode,
        "stdout": done.stdout or "",
        "stderr": done.stderr or "",
    }
    return _result(command, answer, False)


def _quoted(path: str) -> str:
    """Quotes a path for the shell, but lets it expand a leading ~."""
    home, _, rest = path.partition("/")
    return f"~/{shlex.quote(rest)}" if home == "~" else shlex.quote(path)


def _host_path(path: object) -> str:
    """Applies env.cwd. ~ becomes ".", as transfers start in that folder."""
    whole = str(path or "")
    if not whole.startswith("~"):
        whole = posixpath.join(env.cwd, whole)
    return ("." + whole[1:] if whole.split("/")[0] == "~" else whole) or "."


def put(
    local_path: str | IO[Any],
    remote_path: str | None = None,
    use_sudo: bool = False,
    mirror_local_mode: bool = False,
    mode: int | str | None = None,
) -> Paths:
    """Sends files, by a pattern or as an open one."""

    def send(content: bytes, path: str, bits: int | str | None) -> None:
        name = os.path.basename(path)
        answer = ask(
            "fabric_put",
            content=base64.b64encode(content).decode(),
            target=_host_path(remote_path),
            name=name,
            mode=f"{bits:o}" if isinstance(bits, int) else bits,
            sudo=use_sudo,
        )
        if _result(f"put {name}", answer, False, ok=[0]).failed:
            written.failed = [*written.failed, path]
        else:
            written.append(answer["stdout"].strip())

    written = Paths()
    if not isinstance(local_path, (str, os.PathLike)):
        local_path.seek(0)
        send(os.fsencode(local_path.read()), "file", mode)
        return written
    pattern = os.path.expanduser(local_path)
    for path in sorted(glob.glob(pattern)) or [pattern]:
        if os.path.isdir(path):
            raise NonRecoverableError(f"put sends files, and not {path}")
        own = os.stat(path).st_mode & 0o777 if mirror_local_mode else None
        with open(path, "rb") as file:
            send(file.read(), path, mode or own)
    return written


def get(
    remote_path: str,
    local_path: str | IO[bytes] | None = None,
    use_sudo: bool = False,
) -> Paths:
    """Fetches one file."""
    answer = ask("fabric_get", source=_host_path(remote_path), sudo=use_sudo)
    if _result(f"get {remote_path}", answer, False, ok=[0]).failed:
        nothing = Paths()
        nothing.failed = [remote_path]
        return nothing
    content = bytes.fromhex(answer["stdout"])
    if local_path is not None and hasattr(local_path, "write"):
        local_path.write(content)
        return Paths()
    path = os.path.expanduser(str(local_path or "."))
    if os.path.isdir(path):
        path = os.path.join(path, posixpath.basename(remote_path))
    with open(path, "wb") as file:
        file.write(content)
    return Paths([os.path.abspath(path)])


def exists(path: str, use_sudo: bool = False, verbose: bool = False) -> bool:
    result = run(f"test -e {_quoted(path)}", quiet=True, sudo=use_sudo)
    return result.return_code == 0


@contextlib.contextmanager
def settings(*others: Any, **changes: object) -> Iterator[None]:
    before = {name: env[name] for name in changes if name in env}
    env.update(changes)
    try:
        with contextlib.ExitStack() as stack:
            for other in others:
                stack.enter_context(other)
            yield
    finally:
        for name in changes:
            del env[name]
        env.update(before)


def cd(path: str) -> Any:
    absolute = path.startswith("~")
    return settings(cwd=path if absolute else posixpath.join(env.cwd, path))


def prefix(command: str) -> Any:
    return settings(command_prefixes=env.command_prefixes + [command])


def shell_env(**variables: object) -> Any:
    return settings(shell_env={**env.shell_env, **variables})


def hide(*levels: str) -> Any:
    output = {"everything", "commands", "output", "stdout"}
    return settings(hidden=env.get("hidden") or bool(output & set(levels)))


def quiet() -> Any:
    return settings(hidden=True, warn_only=True)


def warn_only() -> Any:
    return settings(warn_only=True)


def abort(message: str) -> NoReturn:
    raise RecoverableError(message)


task = decorators.operation
_MODULES = {
    "operations": "run sudo local put get",
    "context_managers": "settings cd prefix shell_env hide quiet warn_only",
    "state": "env",
    "utils": "abort",
    "decorators": "task",
}


def add_modules(fabric_env: dict[str, Any]) -> None:
    """Adds Fabric 1's modules to the fabric package, once that is loaded."""
    env.update({k: v for k, v in fabric_env.items() if v is not None})
    everything = " ".join(_MODULES.values())
    more = {"api": everything, "contrib": "", "contrib.files": "exists"}
    for name, members in {**_MODULES, **more}.items():
        module = _module(f"fabric.{name}", members.split())
        sys.modules[module.__name__] = module
        parent, _, own = module.__name__.rpartition(".")
        setattr(sys.modules[parent], own, module)


def _module(name: str, members: list[str]) -> types.ModuleType:
    def refuse(member: str) -> NoReturn:
        if member.startswith("__"):
            raise AttributeError(member)
        raise NonRecoverableError(f"Orrery's {name} lacks '{member}'")

    module = types.ModuleType(name)
    vars(module).update({each: globals()[each] for each in members})
    vars(module).update(__all__=members, __path__=[], __getattr__=refuse)
    return module
