"""A web server's operations. Each is safe to run again after a crash."""

import http.client
import pathlib
import shutil
import subprocess
import sys
import time

from cloudify import ctx
from cloudify.state import ctx_parameters as inputs

properties = ctx.instance.runtime_properties


def home() -> pathlib.Path:
    return pathlib.Path(properties["volume"], ctx.instance.id)


def answers() -> bool:
    if "port" not in properties:
        return False
    server = http.client.HTTPConnection("127.0.0.1", properties["port"], 10)
    try:
        server.request("GET", "/")
        return server.getresponse().status == 200
    except OSError:
        return False
    finally:
        server.close()


def create() -> None:
    properties["version"] = "v1"


def configure() -> None:
    properties["volume"] = inputs["volume"]
    home().mkdir(exist_ok=True)
    ctx.download_resource("scripts/server.py", str(home() / "server.py"))


def fetch() -> None:
    properties["version"] = inputs["version"]


def start() -> None:
    stop()
    with open(home() / "log", "a") as log:
        server = subprocess.Popen(
            [sys.executable, home() / "server.py", properties["version"]],
            stdout=log,
            stderr=log,
        )
    while not (home() / "port").exists():
        if server.poll() is not None:
            ctx.abort_operation((home() / "log").read_text())
            return
        time.sleep(0.02)
    properties["port"] = int((home() / "port").read_text())
    properties["url"] = f"http://127.0.0.1:{properties['port']}"


def check() -> None:
    ctx.returns(answers())


def stop() -> None:
    if "volume" in properties and (home() / "port").exists():
        (home() / "port").unlink()
        while answers():
            time.sleep(0.02)
    properties.pop("port", None)


def delete() -> None:
    if "volume" in properties:
        shutil.rmtree(home(), ignore_errors=True)


globals()[ctx.operation.name.rsplit(".", 1)[-1]]()
