"""Wears a data folder with kills, or a server with executions.

See docs/internals/performance.md.
"""
import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from serving import ORRERY, Client, Server, serving

CLIENTS = 10
SAMPLES = 10
SCRIPT = """#!/bin/sh -e
ctx instance runtime-properties last "$(ctx execution_id)"
echo worked
"""


def write_blueprint(folder: Path, instances: int) -> str:
    (folder / "run.sh").write_text(SCRIPT)
    blueprint = folder / "blueprint.yaml"
    blueprint.write_text(json.dumps({
        "tosca_definitions_version": "cloudify_dsl_1_3",
        "imports": ["cloudify/types/types.yaml"],
        "node_templates": {"part": {
            "type": "cloudify.nodes.Root",
            "instances": {"deploy": instances},
            "interfaces": {"cloudify.interfaces.lifecycle": {
                "start": "run.sh", "stop": "run.sh"}}}},
    }))
    return str(blueprint)


def query(data: Path, *words: str) -> Any:
    return json.loads(subprocess.check_output(
        [ORRERY, "--data", data, *words, "--json"], stderr=subprocess.DEVNULL))


def kill(folder: Path, data: Path, rounds: int) -> None:
    """Installs and uninstalls in turn, each until a process gets through."""
    commands = [["install", write_blueprint(folder, 200), "-d", "worn"],
                ["uninstall", "worn"]]
    shown: Counter[tuple[str, str]] = Counter()
    kills = finished = 0
    killed = False
    while kills < rounds or killed:
        with subprocess.Popen(
                [ORRERY, "--data", data, *commands[finished % 2]], text=True,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            assert process.stdout
            output = ""
            if kills < rounds:
                # One in four dies as it starts, and the others as they work.
                lines = random.choice([0, 1, 100, 300])
                output = "".join(islice(process.stdout, lines))
                time.sleep(random.random())
                process.kill()
            output += process.stdout.read()
        # The one before may have died between its last write and its exit.
        if process.returncode > 0 and "is not available" not in output:
            raise SystemExit(output)
        killed = process.returncode < 0
        kills += killed
        finished += not killed
        shown.update(re.findall(r"(\w+) on (\w+): succeeded", output))

    stored: Counter[tuple[str, str]] = Counter()
    done = set()
    repeated = 0
    for event in query(data, "events", "list", "-d", "worn"):
        operation = (event["operation"] or "").rpartition(".")[2]
        step = (event["execution_id"], operation, event["node_instance_id"])
        if event["event_type"] == "operation-started":
            repeated += step in done
        elif event["event_type"] == "operation-succeeded":
            done.add(step)
            stored[step[1:]] += 1
    lost = (shown - stored).total()
    events = query(data, "audit", "verify", "worn")["events"]
    print(f"{kills} kills, {finished} commands finished, {events} events"
          f" verified, {shown.total()} successes shown, {lost} lost,"
          f" {repeated} run again")
    if lost or repeated:
        raise SystemExit(1)


def sample(server: Server, data: Path) -> str:
    classes = subprocess.check_output(
        ["jcmd", str(server.pid), "GC.class_histogram"])
    heap = int(classes.split()[-1])
    threads = len(os.listdir(f"/proc/{server.pid}/task"))
    file = (data / "journal.mv.db").stat().st_size
    return f"{heap / 1e6:.0f} MB | {threads} | {file / 1e6:.0f} MB"


def serve(folder: Path, data: Path, executions: int) -> None:
    def restart(name: str) -> None:
        client = Client(server)
        for _ in range(executions // SAMPLES // CLIENTS):
            client.execute(name, "restart")

    os.environ.setdefault("JAVA_OPTS", "-Xmx256m")
    names = [f"d{number}" for number in range(CLIENTS)]
    for name in names:
        query(data, "install", write_blueprint(folder, 1), "-d", name)
    print("| Executions | Live heap | Threads | File |\n|---|---|---|---|")
    with serving(data) as server, ThreadPoolExecutor(CLIENTS) as pool:
        for part in range(1, SAMPLES + 1):
            list(pool.map(restart, names))
            print(f"| {executions * part // SAMPLES} |"
                  f" {sample(server, data)} |", flush=True)
    print(sum(query(data, "audit", "verify", name)["events"]
              for name in names), "events verified")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["kills", "executions"])
    parser.add_argument("count", type=int)
    arguments = parser.parse_args()
    os.environ.pop("ORRERY_SERVER", None)
    subprocess.run([ORRERY, "--version"], check=True)
    wear = kill if arguments.what == "kills" else serve
    with tempfile.TemporaryDirectory() as folder:
        wear(Path(folder), Path(folder, "data"), arguments.count)


main()
