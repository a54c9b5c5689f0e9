"""Every operation of the example. Each is safe to run again after a crash."""

from __future__ import annotations

import http.client
import pathlib
import shutil
import subprocess
import sys
import tempfile
import time

from cloudify import ctx


def get(port: int | str, path: str) -> tuple[int, str]:
    """The answer of a server. Its status is 0 if nothing listens."""
    server = http.client.HTTPConnection("127.0.0.1", int(port), 10)
    try:
        server.request("GET", path)
        answer = server.getresponse()
        return answer.status, answer.read().decode()
    except ConnectionError:
        return 0, ""
    finally:
        server.close()


def folder() -> pathlib.Path:
    return pathlib.Path(ctx.instance.runtime_properties["folder"])


def create() -> None:
    made = tempfile.mkdtemp(prefix=ctx.instance.id + "-")
    ctx.instance.runtime_properties["folder"] = made
    ctx.download_resource("scripts/server.py", made + "/server.py")


def start() -> None:
    stop()
    given = [str(ctx.node.properties[k]) for k in ("role", "port", "version")]
    with open(folder() / "log", "w") as log:
        server = subprocess.Popen(
            [sys.executable, folder() / "server.py", folder(), *given],
            stdout=log,
            stderr=log,
        )
    while not (folder() / "port").exists():
        if server.poll() is not None:
            ctx.abort_operation((folder() / "log").read_text())
            return
        time.sleep(0.02)
    port = int((folder() / "port").read_text())
    ctx.instance.runtime_properties["listening"] = port


def check_status() -> None:
    status, _ = get(ctx.instance.runtime_properties["listening"], "/")
    if status != 200:
        ctx.abort_operation(f"it answers with the status {status}")


def stop() -> None:
    if (folder() / "port").exists():
        port = (folder() / "port").read_text()
        (folder() / "port").unlink()
        while get(port, "/busy/")[0]:
            time.sleep(0.02)


def delete() -> None:
    shutil.rmtree(folder(), ignore_errors=True)


def member() -> pathlib.Path:
    port = ctx.target.instance.runtime_properties["listening"]
    pool = ctx.source.instance.runtime_properties["folder"]
    return pathlib.Path(pool, f"member-{port}")


def establish() -> None:
    member().touch()


def unlink() -> None:
    """Takes the replica out, and waits for the requests that it has."""
    member().unlink(missing_ok=True)
    balancer = ctx.source.instance.runtime_properties["listening"]
    while get(balancer, "/busy/" + member().name)[1] not in ("0", ""):
        time.sleep(0.02)


globals()[ctx.operation.name.rsplit(".", 1)[-1]]()
