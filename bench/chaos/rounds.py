"""One fault among 100 installs, and the check of what came of it."""
import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime

from cluster import NODES, Cluster, until
from faults import FAULTS

API = '/api/v3.1'
DEPLOYMENTS = 100
OPERATIONS = 6


@dataclass
class Result:
    unfinished: int = 0
    repeated: int = 0
    longest_pause: float = 0
    broken: list[str] = field(default_factory=list)


class Round:
    def __init__(self, cluster: Cluster, number: int, fault: str) -> None:
        self.cluster = cluster
        self.fault = fault
        self.ids = [f'r{number}-{n}' for n in range(DEPLOYMENTS)]
        self.trace = cluster.folder / f'trace{number}'

    def play(self) -> Result:
        with ThreadPoolExecutor(8) as clients:
            list(clients.map(self.create, self.ids))
            # The fault may strike while installs are still being asked for.
            asked = clients.map(self.install, self.ids)
            # A cold cluster could otherwise be struck with nothing running.
            until('the first operation', self.trace.exists)
            time.sleep(random.uniform(1, 10))
            struck = time.time()
            FAULTS[self.fault](self.cluster, self.settle)
            executions = list(asked)
        self.settle()
        return self.check(executions, struck)

    def create(self, name: str) -> None:
        self.cluster.call(
            random.choice(NODES), 'PUT', f'{API}/deployments/{name}',
            {'blueprint_id': 'chaos', 'inputs': {'trace': str(self.trace)}})

    def install(self, name: str) -> str:
        """A request that got no answer may have counted all the same."""
        def attempt() -> str:
            node = random.choice(NODES)
            earlier = self.cluster.call(
                node, 'GET',
                f'{API}/executions?deployment_id={name}&workflow_id=install')
            execution = earlier['items'][0] if earlier['items'] else (
                self.cluster.call(
                    node, 'POST', f'{API}/executions',
                    {'deployment_id': name, 'workflow_id': 'install'}))
            return str(execution['id'])
        return until(f'the install of {name}', attempt)

    def settle(self) -> None:
        """Lists come from the database, so asking wakes no deployment."""
        def ended() -> bool:
            listed = self.cluster.call(
                random.choice(NODES), 'GET',
                f'{API}/executions?workflow_id=install&_size=1000'
                '&_include=deployment_id,ended_at&_sort=-created_at')
            return set(self.ids) <= {each['deployment_id'] for each
                                     in listed['items'] if each['ended_at']}
        until('the installs to end', ended)

    def check(self, executions: list[str], struck: float) -> Result:
        starts: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for line in self.trace.read_text().splitlines():
            name, node, operation, moment = line.split()
            starts[name].append((f'{node} {operation}', float(moment)))
        result = Result()
        for name, execution in zip(self.ids, executions):
            result.broken += [f'{name}: {what}' for what
                              in self.faults_of(name, execution, starts[name])]
            result.repeated += len(starts[name]) - OPERATIONS
            times = [struck] + [t for _, t in starts[name] if t > struck]
            result.unfinished += len(times) > 1
            # One that began after the fault has waited for its client too.
            if starts[name] and starts[name][0][1] < struck:
                result.longest_pause = max([result.longest_pause] + [
                    b - a for a, b in zip(times, times[1:])])
        if self.fault == 'rolling_restart' and result.repeated:
            result.broken.append('a rolling restart repeated operations')
        return result

    def faults_of(self, name: str, execution: str,
                  starts: list[tuple[str, float]]) -> list[str]:
        node = random.choice(NODES)
        audit = f'/orrery/v1/deployments/{name}/audit'
        status = self.cluster.call(
            node, 'GET', f'{API}/executions/{execution}')['status']
        found = [] if status == 'terminated' else [f'its install is {status}']
        if not self.cluster.call(node, 'GET', f'{audit}/verify')['ok']:
            found.append('its history does not verify')
        successes = self.cluster.call(
            node, 'GET', f'{audit}/events?type=operation-succeeded')
        if not len(successes) == len(dict(starts)) == OPERATIONS:
            found.append(f'{len(successes)} successes are recorded')
        for event in successes:
            which = '{} {}'.format(event['node_instance_id'].split('_')[0],
                                   event['operation'].split('.')[-1])
            recorded = datetime.fromisoformat(
                event['time'].replace('Z', '+00:00')).timestamp()
            if any(each == which and t > recorded for each, t in starts):
                found.append(f'{which} ran again after its success')
        return found
