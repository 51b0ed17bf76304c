"""A flaky parcel service on 127.0.0.1. It throttles its first request, and a new parcel has a null description."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

PARCELS = {"A100": "left the Leeds depot ", "B200": None}


class Carrier(BaseHTTPRequestHandler):
    has_throttled = False

    def do_GET(self) -> None:
        if Carrier.has_throttled:
            self.send_response(200)
            body = {"events": [{"description": PARCELS[self.path.rpartition("/")[2]]}]}
        else:
            Carrier.has_throttled = True
            self.send_response(429)
            self.send_header("Retry-After", "1")
            body = {"error": "too many requests"}
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        """Keep the example's output to the agent's own."""


@contextmanager
def running() -> Iterator[None]:
    with HTTPServer(("127.0.0.1", 0), Carrier) as server:
        os.environ.update(CARRIER_URL=f"http://127.0.0.1:{server.server_port}", no_proxy="127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield
        server.shutdown()
