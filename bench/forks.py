"""What one operation of a Python plugin costs, warm.

usage: forks.py NEW_FOLDER [PLUGIN_FOLDER MODULE...]

With a plugin's source folder, the operation's module is added to a copy of
it, and imports those modules. See docs/internals/performance.md.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

ORRERY = Path(__file__).resolve().parents[1] / "bin/orrery"
WARM_UP, MEASURED = 200, 200
HEAVY = "asyncio decimal email.mime.text http.server unittest xml.dom.minidom"

# Each operation notes when it began, and the CPU time of its parent and of
# the operations that have ended. The shell script notes the time too.
TASKS = """
import os, time
import {modules}

def run(ctx, log, **_):
    began = time.time()
    ctx.instance.runtime_properties["id"] = ctx.instance.id
    with open(f"/proc/{{os.getppid()}}/stat") as stat:
        ticks = sum(map(int, stat.read().rpartition(")")[2].split()[11:15]))
    with open(log, "a") as file:
        print(began, ticks / os.sysconf("SC_CLK_TCK"), file=file)
"""
SCRIPT = '#!/bin/bash\necho "${EPOCHREALTIME/,/.} 0" >>"$log"\n'


def write_blueprint(folder: Path, source: str, modules: list[str]) -> None:
    plugin = folder / "plugins/own"
    if source:
        shutil.copytree(source, plugin, ignore=shutil.ignore_patterns(".git"))
    plugin.mkdir(parents=True, exist_ok=True)
    code = TASKS.format(modules=", ".join(modules))
    (plugin / "measured.py").write_text(code)
    (folder / "run.sh").write_text(SCRIPT)


def measure(folder: Path, name: str, implementation: str) -> list[float]:
    """Milliseconds: the median from start to start, and the mean CPU time."""
    log = folder / f"{name}.log"
    create = {"implementation": implementation, "inputs": {"log": str(log)}}
    node = {
        "type": "cloudify.nodes.Root",
        "instances": {"deploy": WARM_UP + MEASURED + 1},
        "interfaces": {"cloudify.interfaces.lifecycle": {"create": create}},
    }
    plugin = {"executor": "central_deployment_agent", "source": "own"}
    blueprint = {
        "tosca_definitions_version": "cloudify_dsl_1_5",
        "imports": ["cloudify/types/types.yaml"],
        "plugins": {"own": plugin},
        "node_templates": {"app": node},
    }
    file = folder / "site/blueprint.yaml"
    file.write_text(json.dumps(blueprint))
    command = [str(ORRERY), "--data", str(folder / name), "install", str(file)]
    options = ["--concurrency", "1", "--task-retries", "0"]
    with open(folder / "output", "w") as out:
        subprocess.run(command + options, check=True, stdout=out, stderr=out)
    lines = log.read_text().splitlines()[WARM_UP:]
    times, cpu = zip(*(map(float, line.split()) for line in lines))
    gaps = [after - before for before, after in zip(times, times[1:])]
    used = (cpu[-1] - cpu[0]) / MEASURED
    return [statistics.median(gaps) * 1000, used * 1000]


def main(scratch: str, source: str = "", *modules: str) -> None:
    os.mkdir(scratch)
    folder = Path(scratch).resolve()
    write_blueprint(folder / "site", source, list(modules) or HEAVY.split())
    script, _ = measure(folder, "script", "run.sh")
    python, cpu = measure(folder, "python", "own.measured.run")
    print(f"a shell script:      {script:.1f} ms")
    print(f"a plugin's function: {python:.1f} ms")
    print(f"Python's CPU time:   {cpu:.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
