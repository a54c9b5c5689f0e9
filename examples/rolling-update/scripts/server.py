"""A replica or a balancer: server.py FOLDER ROLE PORT VERSION.

It writes its port to FOLDER/port, and runs for as long as that file is its
own. The balancer never tries a second replica, so it hides no failure.
"""

from __future__ import annotations

import collections
import http.client
import http.server
import itertools
import pathlib
import sys
import threading
import time

folder = pathlib.Path(sys.argv[1])
role, port, version = sys.argv[2:]
turns = itertools.count()
busy: collections.Counter[str] = collections.Counter()
lock = threading.Lock()


def forward() -> tuple[int, str]:
    with lock:
        members = sorted(each.name for each in folder.glob("member-*"))
        if not members:
            return 503, "no replica\n"
        member = members[next(turns) % len(members)]
        busy[member] += 1
    replica = http.client.HTTPConnection("127.0.0.1", int(member[7:]), 30)
    try:
        replica.request("GET", "/")
        answer = replica.getresponse()
        return answer.status, answer.read().decode()
    except OSError as error:
        return 502, f"{error}\n"
    finally:
        replica.close()
        with lock:
            busy[member] -= 1


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if role == "replica":
            status = 500 if version == "broken" else 200
            text = f"{version} from {folder.name.split('-')[0]}\n"
        elif self.path.startswith("/busy/"):
            with lock:
                status, text = 200, str(busy[self.path[6:]])
        else:
            status, text = forward()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())


server = http.server.ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
own = str(server.server_port)
(folder / "port.new").write_text(own)
(folder / "port.new").rename(folder / "port")
try:
    while (folder / "port").read_text() == own:
        time.sleep(0.05)
except FileNotFoundError:
    pass
