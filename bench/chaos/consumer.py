"""A consumer of the feed, which is killed at random and started again."""
import contextlib
import http.client
import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

from cluster import NODES, Cluster, until

# One event in 200 holds its commit back, so that other nodes overtake it.
DELAY_COMMITS = """
CREATE FUNCTION delay() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN PERFORM pg_sleep(random() * 0.3); RETURN NULL; END';
CREATE CONSTRAINT TRIGGER delay AFTER INSERT ON event_journal
  INITIALLY DEFERRED FOR EACH ROW WHEN (random() < 0.005)
  EXECUTE FUNCTION delay()
"""


def positions_in(file: Path) -> list[int]:
    return [int(line) for line in file.read_text().split('\n')[:-1]]


def consume(file: Path, ports: list[int], headers: dict[str, str]) -> None:
    """Writing down an event is its whole effect, and its saved position."""
    os.truncate(file, file.read_bytes().rfind(b'\n') + 1)
    while True:
        last = positions_in(file)[-1:] or [0]
        node = http.client.HTTPConnection(
            '127.0.0.1', random.choice(ports), timeout=20)
        with contextlib.suppress(OSError, http.client.HTTPException), \
                contextlib.closing(node), open(file, 'ab', 0) as effects:
            node.request('GET', '/orrery/v1/feed',
                         headers={**headers, 'Last-Event-ID': str(last[0])})
            position = b''
            for line in node.getresponse():
                if line.startswith(b'id: '):
                    position = line.removeprefix(b'id: ')
                elif line == b'\n':
                    effects.write(position)
                    position = b''
        time.sleep(0.2)


class Consumer:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.file = cluster.folder / 'consumed'
        self.kills = 0
        self.stopping = threading.Event()
        self.killer = threading.Thread(target=self.kill_at_random)

    def __enter__(self) -> 'Consumer':
        self.cluster.sql(DELAY_COMMITS)
        self.file.touch()
        self.killer.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self.stopping.set()
        self.killer.join()

    def kill_at_random(self) -> None:
        ports = [self.cluster.ports[node] for node in NODES]
        settings = json.dumps([ports, self.cluster.login()])
        while not self.stopping.is_set():
            with subprocess.Popen([sys.executable, __file__, self.file],
                                  env={'SETTINGS': settings}) as child:
                self.stopping.wait(random.uniform(0.2, 4))
                child.kill()
            self.kills += 1

    def faults(self) -> list[str]:
        """Compares what it has got with the journal itself."""
        stored = [int(row) for row in self.cluster.sql(
            'SELECT ordering FROM event_journal ORDER BY ordering').split()]
        until('the consumer',
              lambda: positions_in(self.file)[-1:] >= stored[-1:])
        got = positions_in(self.file)
        counts = Counter(got)
        found = [f'the consumer got event {each} {counts[each]} times'
                 for each in stored if counts[each] != 1]
        found += [f'the consumer got event {each}, which is not stored'
                  for each in counts.keys() - stored if each < stored[-1]]
        if got != sorted(got):
            found.append('the consumer got events out of order')
        return found


if __name__ == '__main__':
    consume(Path(sys.argv[1]), *json.loads(os.environ['SETTINGS']))
