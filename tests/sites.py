"""Tiny web sites on real loopback servers."""

import contextlib
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TDM_PATH = "/.well-known/tdmrep.json"  # a route of "*" leaves it out


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Visit:
    path: str
    headers: dict
    at: float


def redirect(target, status=302):
    return Reply(status=status, headers={"Location": target})


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.visits.append(Visit(self.path, dict(self.headers), time.monotonic()))
        other = Reply("Not found", 404)
        other = other if self.path.endswith(TDM_PATH) else site.routes.get("*", other)
        reply = site.routes.get(self.path, other)
        if callable(reply):
            reply = reply(self)
        if reply is None:
            self.close_connection = True
            return
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        with contextlib.suppress(OSError):  # the crawler may hang up at any time
            super().handle()

    def log_message(self, *_):
        pass


class Site:
    """Serves `routes`: a path, or "*" for the rest, to HTML, a Reply, or a function.

    A function gets the request handler. It returns HTML or a Reply, or None once it has
    written the answer itself.
    """

    def __init__(self, routes, host="127.0.0.1", port=0, tls=None):
        self.routes, self.visits = routes, []
        self.server = ThreadingHTTPServer((host, port), Handler)
        self.server.site = self
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_address[1]
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    @property
    def paths(self):
        """What was requested, in order, robots.txt and tdmrep.json aside."""
        paths = (visit.path for visit in self.visits)
        return [path for path in paths if path != "/robots.txt" and not path.endswith(TDM_PATH)]

    def close(self):
        self.server.shutdown()
        self.server.server_close()
