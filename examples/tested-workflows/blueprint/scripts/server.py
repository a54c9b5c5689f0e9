"""A web server that answers with its version: server.py VERSION.

It writes its port to the file "port" beside it, and runs for as long as that
file is its own.
"""

import http.server
import pathlib
import sys
import threading
import time


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"{sys.argv[1]}\n".encode())


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
own = str(server.server_port)
port = pathlib.Path(__file__).with_name("port")
port.with_suffix(".new").write_text(own)
port.with_suffix(".new").rename(port)
try:
    while port.read_text() == own:
        time.sleep(0.05)
except FileNotFoundError:
    pass
