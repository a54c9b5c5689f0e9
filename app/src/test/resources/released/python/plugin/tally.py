import os
import pathlib
import time

from cloudify import ctx


def count(note="done", **_):
    step = ctx.operation.name.split(".")[-1]
    if step == os.environ.get("HOLD"):
        pathlib.Path(os.environ["HELD"]).touch()
        time.sleep(600)
    properties = ctx.instance.runtime_properties
    properties["steps"] = properties.get("steps", []) + [f"{step}: {note}"]
    return len(properties["steps"])
