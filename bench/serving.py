"""Starts Orrery's server for a benchmark, and talks to it."""
import base64
import contextlib
import http.client
import json
import os
import re
import secrets
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ORRERY = str(Path(__file__).resolve().parent.parent / "bin" / "orrery")


@dataclass(frozen=True)
class Server:
    pid: int
    address: str
    password: str


class Client:
    """One connection, for one thread."""

    def __init__(self, server: Server) -> None:
        login = base64.b64encode(f"admin:{server.password}".encode()).decode()
        self.headers = {"Authorization": "Basic " + login}
        self.connection = http.client.HTTPConnection(server.address)

    def ask(self, method: str, path: str, **body: object) -> Any:
        self.connection.request(method, "/api/v3.1/" + path,
                                json.dumps(body) if body else None,
                                self.headers)
        response = self.connection.getresponse()
        answer = json.load(response)
        if response.status >= 400 or answer.get("error"):
            raise RuntimeError(answer)
        return answer

    def execute(self, deployment: str, workflow: str) -> None:
        path = "executions/" + self.ask(
            "POST", "executions",
            deployment_id=deployment, workflow_id=workflow)["id"]
        while not self.ask("GET", path)["ended_at"]:
            time.sleep(0.02)


@contextlib.contextmanager
def serving(data: Path) -> Iterator[Server]:
    password = secrets.token_hex()
    with subprocess.Popen(
            [ORRERY, "--data", data, "serve", "--port", "0"], text=True,
            env={**os.environ, "ORRERY_ADMIN_PASSWORD": password},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            address = next(
                found[1] for line in process.stdout or []
                if (found := re.search(r"http://([\d.:]+\d)", line)))
            yield Server(process.pid, address, password)
        finally:
            process.terminate()
