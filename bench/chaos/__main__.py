"""Breaks a real cluster while it works. See docs/guides/cluster.md."""
import argparse
import io
import random
import signal
import sys
import tarfile
from pathlib import Path

from cluster import NODES, Cluster
from consumer import Consumer, positions_in
from faults import FAULTS
from rounds import API, DEPLOYMENTS, Round


def upload(cluster: Cluster) -> None:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode='w:gz') as archive:
        archive.add(Path(__file__).parent / 'blueprint', 'chaos')
    cluster.call(1, 'PUT', f'{API}/blueprints/chaos', packed.getvalue())


def play(cluster: Cluster, faults: list[str]) -> bool:
    cluster.start(*NODES)
    upload(cluster)
    kept = True
    with Consumer(cluster) as consumer:
        for number, fault in enumerate(faults, 1):
            result = Round(cluster, number, fault).play()
            result.broken += consumer.faults()
            print(f'{number:3} {fault:16} {result.unfinished} of {DEPLOYMENTS}'
                  f' installs were hit, {result.repeated} operations repeated,'
                  f' longest pause {result.longest_pause:.1f} s,'
                  f' {len(result.broken)} promises broken',
                  *result.broken, sep='\n    ', flush=True)
            kept = kept and not result.broken
    print(f'The consumer got {len(positions_in(consumer.file))} events,'
          f' and was killed {consumer.kills} times.')
    return kept


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('folder', type=Path, help='a new folder')
    parser.add_argument('--runs', type=int, default=1,
                        help='how often each fault strikes')
    parser.add_argument('--fault', action='append', choices=list(FAULTS))
    arguments = parser.parse_args()
    kinds = arguments.fault or list(FAULTS)
    faults = [fault for _ in range(arguments.runs)
              for fault in random.sample(kinds, len(kinds))]
    arguments.folder.mkdir(parents=True)
    cluster = Cluster(arguments.folder.resolve())
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    cluster.database('start')
    try:
        return 0 if play(cluster, faults) else 1
    finally:
        cluster.close()


sys.exit(main())
