"""Times `python start.py` to its SPARQL answer with empty caches, and counts what it downloads.

python benchmarks/first_run.py [REPOSITORY ...]

Each repository, by default this one, is cloned at its HEAD and set up in turn, through a proxy on
loopback that counts bytes. GitHub is left out, as on a network that blocks it; apt has no lists,
and uv is not installed.
"""

import os
import resource
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[1]
CACHES = ("SEMCRAWL_DATA", "XDG_CACHE_HOME", "PIP_CACHE_DIR", "UV_CACHE_DIR", "HF_HOME")


class Relay(BaseRequestHandler):
    """One connection through the proxy: a tunnel, or plain HTTP to the first request's host."""

    received: list[int] = []

    def handle(self) -> None:
        with suppress(OSError, ValueError):
            head = self.request.recv(1 << 16)
            method, target, _ = head.decode("latin-1").split(" ", 2)
            address = urlsplit(f"//{target}" if method == "CONNECT" else target)
            with socket.create_connection((address.hostname, address.port or 80)) as origin:
                if method == "CONNECT":
                    self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    origin.sendall(head)
                threading.Thread(target=self.send_requests, args=(origin,), daemon=True).start()
                while chunk := origin.recv(1 << 20):
                    self.received.append(len(chunk))
                    self.request.sendall(chunk)

    def send_requests(self, origin: socket.socket) -> None:
        with suppress(OSError):
            while chunk := self.request.recv(1 << 16):
                origin.sendall(chunk)
            origin.shutdown(socket.SHUT_RDWR)


def fresh_environment(scratch: Path, proxy: str) -> dict[str, str]:
    (scratch / "apt" / "partial").mkdir(parents=True)
    apt = f'Dir::State::Lists "{scratch}/apt"; Dir::Cache "{scratch}/apt";'
    (scratch / "apt.conf").write_text(apt, encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {name: str(scratch / name) for name in CACHES}
    for name, value in {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "127.0.0.1"}.items():
        environment |= {name: value, name.upper(): value}
    folders = [folder for folder in os.get_exec_path() if not Path(folder, "uv").exists()]
    return environment | {
        "PATH": os.pathsep.join(folders),
        "APT_CONFIG": str(scratch / "apt.conf"),
        "SEMCRAWL_DATA_SOURCE": "conda-forge",
        "PYTHONUNBUFFERED": "1",
    }


def megabytes_in(folder: Path) -> float:
    return sum(file.lstat().st_size for file in folder.rglob("*")) / 1e6


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(repository: Path, scratch: Path, proxy: str) -> dict[str, float]:
    clone = scratch / "clone"
    subprocess.run(["git", "clone", "--quiet", repository, clone], check=True)
    Relay.received.clear()
    began, used, installed = time.monotonic(), processor_seconds(), None
    command = [sys._base_executable, "start.py"]
    environment = fresh_environment(scratch, proxy)
    with subprocess.Popen(command, cwd=clone, env=environment, stdout=sys.stderr) as start:
        while start.poll() is None:
            time.sleep(0.02)
            if not installed and any(clone.glob(".venv/installed*")):
                installed = time.monotonic() - began, sum(Relay.received)
    if start.returncode or not installed:
        sys.exit(f"start.py of {repository} failed.")
    return {
        "to the answer, s": time.monotonic() - began,
        "of which installing, s": installed[0],
        "processor, s": processor_seconds() - used,
        "libraries downloaded, MB": installed[1] / 1e6,
        "language data downloaded, MB": (sum(Relay.received) - installed[1]) / 1e6,
        ".venv, MB": megabytes_in(clone / ".venv"),
        "data folder, MB": megabytes_in(scratch / "SEMCRAWL_DATA"),
    }


def main() -> None:
    repositories = [Path(name).resolve() for name in sys.argv[1:]] or [ROOT]
    proxy = ThreadingTCPServer(("127.0.0.1", 0), Relay)
    proxy.daemon_threads = True
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    results = []
    for repository in repositories:
        with tempfile.TemporaryDirectory() as scratch:
            address = f"http://127.0.0.1:{proxy.server_address[1]}"
            results.append(measure(repository, Path(scratch), address))
    print(f"{'':30}", *(f"{repository.name:>12}" for repository in repositories))
    for name in results[0]:
        print(f"{name:30}", *(f"{result[name]:12.1f}" for result in results))


if __name__ == "__main__":
    main()
