"""The cluster of examples/cluster, with its nodes as child processes."""
import base64
import contextlib
import http.client
import json
import os
import socket
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, Optional, TypeVar

SCRIPT = Path(__file__).resolve().parents[2] / 'examples/cluster/cluster'
NODES = (1, 2, 3)
PATIENCE = 240
T = TypeVar('T')


class Refused(Exception):
    """A node gave no answer, or an error."""


def until(what: str, attempt: Callable[[], Optional[T]]) -> T:
    deadline = time.monotonic() + PATIENCE
    last = 'no error'
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except Refused as refusal:
            last = str(refusal)
        time.sleep(0.5)
    raise TimeoutError(f'waited {PATIENCE} s for {what} ({last})')


def free_ports(count: int) -> list[int]:
    """From below the range that outgoing connections use."""
    ports: list[int] = []
    for port in range(20000 + os.getpid() % 1000 * 10, 32000):
        with contextlib.suppress(OSError), socket.create_server(
                ('127.0.0.1', port)):
            ports.append(port)
        if len(ports) == count:
            break
    return ports


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.ports = free_ports(7)
        self.processes: dict[int, subprocess.Popen[bytes]] = {}
        self.password = os.urandom(12).hex()
        (folder / 'ports').write_text(' '.join(map(str, self.ports)) + '\n')
        (folder / 'password').write_text(self.password)
        (folder / 'own.conf').write_text('orrery.operations.concurrency = 100')

    def database(self, *command: str) -> None:
        subprocess.run([SCRIPT, 'database', self.folder, *command], check=True)

    def sql(self, statement: str) -> str:
        return subprocess.check_output(
            [SCRIPT, 'sql', self.folder, statement], text=True)

    def start(self, *nodes: int) -> None:
        settings = {'ORRERY_CONFIG': str(self.folder / 'own.conf')}
        for node in nodes:
            with open(self.folder / f'node{node}.log', 'ab') as log:
                self.processes[node] = subprocess.Popen(
                    [SCRIPT, 'node', self.folder, str(node)], stdout=log,
                    stderr=log, env={**os.environ, **settings})
        for node in nodes:
            until(f'node {node}',
                  lambda: bool(self.call(node, 'GET', '/ready')))

    def signal(self, number: int, *nodes: int) -> None:
        for node in nodes:
            self.processes[node].send_signal(number)

    def wait(self, *nodes: int) -> None:
        for node in nodes:
            self.processes[node].wait(PATIENCE)

    def members(self, asked: int) -> dict[int, Any]:
        listed = self.call(asked, 'GET', '/orrery/v1/cluster')['nodes']
        return {self.ports.index(int(each['address'].split(':')[1])) - 3: each
                for each in listed}

    def oldest(self) -> int:
        return until('the oldest node', lambda: next(
            (node for node, each in self.members(1).items() if each['oldest']),
            None))

    def login(self) -> dict[str, str]:
        login = base64.b64encode(f'admin:{self.password}'.encode()).decode()
        return {'Authorization': f'Basic {login}'}

    def call(self, node: int, method: str, path: str, body: Any = None) -> Any:
        headers = self.login()
        if isinstance(body, dict):
            body = json.dumps(body)
            headers['Content-Type'] = 'application/json'
        connection = http.client.HTTPConnection(
            '127.0.0.1', self.ports[node], timeout=20)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            text = response.read().decode()
        except (OSError, http.client.HTTPException) as error:
            raise Refused(f'{path}: {error}') from error
        finally:
            connection.close()
        if response.status >= 400:
            raise Refused(f'{path}: {text}')
        return json.loads(text)

    def close(self) -> None:
        for process in self.processes.values():
            process.kill()
            process.wait()
        self.database('stop', '-m', 'immediate')
