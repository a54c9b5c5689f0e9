"""Both tiers: given a DATABASE it is the page, and otherwise the database."""

import os
import socket
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import ProxyHandler, Request, build_opener

PASSWORD = os.environ["PASSWORD"]
DATABASE = os.environ.get("DATABASE")


class Tier(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if DATABASE:
            query = Request(DATABASE, headers={"Password": PASSWORD})
            with build_opener(ProxyHandler({})).open(query) as wines:
                self.answer(200, b"In the cellar: " + wines.read())
        elif self.headers["Password"] == PASSWORD:
            self.answer(200, b"Barolo, Chablis, Rioja\n")
        else:
            self.answer(403, b"wrong password\n")

    def answer(self, status: int, text: bytes) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text)


server = HTTPServer(("", 0), Tier, bind_and_activate=False)
server.socket = socket.socket(fileno=int(sys.argv[1]))
server.timeout = 0.1
while os.path.exists(__file__):
    server.handle_request()
