"""Oxigraph's own server on loopback, and a gateway before it that can misbehave."""

import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from pyoxigraph import CanonicalizationAlgorithm, Dataset, RdfFormat, parse

from tests.sites import Handler, Reply, Site


def canonical(quads):
    dataset = Dataset(quads)
    dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return {str(quad) for quad in dataset}


class Server:
    def __init__(self, port):
        self.origin = f"http://127.0.0.1:{port}"
        self.url = self.origin + "/store"
        self.http = requests.Session()
        self.http.trust_env = False

    def quads(self):
        answer = self.http.get(self.url, headers={"Accept": "application/n-quads"})
        return list(parse(answer.content, RdfFormat.N_QUADS))

    def update(self, sparql):
        self.http.post(self.origin + "/update", data={"update": sparql}).raise_for_status()


@contextmanager
def oxigraph_server():
    program = shutil.which("oxigraph", path=sysconfig.get_path("scripts"))
    if not (program := program or shutil.which("oxigraph")):
        pytest.skip("Oxigraph's server is not installed: pip install oxigraph")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [program, "serve", "--bind", f"127.0.0.1:{port}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(port)
        finally:
            process.kill()


class _AnyMethod(Handler):
    do_PUT = do_POST = do_DELETE = Handler.do_GET


def gateway(server, meddle=lambda request, forward: forward(), **options):
    """A Site, and a proxy too. `meddle` answers a request; `forward()` asks the server."""

    def route(request):
        request.body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        parts = urlsplit(request.path)
        request.graph = parse_qs(parts.query)["graph"][0]

        def forward(body=request.body, query=parts.query):
            answer = server.http.request(
                request.command,
                f"{server.origin}{parts.path}?{query}",
                data=body,
                headers={name: request.headers.get(name) for name in ("Content-Type", "Accept")},
            )
            media_type = {"Content-Type": answer.headers.get("Content-Type")}
            return Reply(answer.content, answer.status_code, media_type)

        return meddle(request, forward)

    site = Site({"*": route}, **options)
    site.server.RequestHandlerClass = _AnyMethod
    return site
