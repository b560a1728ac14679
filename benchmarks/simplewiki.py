"""Crawls of the recorded Simple English Wikipedia, served on loopback, for other benchmarks."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from semcrawl import Crawl

SHARED = Path(__file__).resolve().parents[2] / "shared"


def read_topic(shared: Path, name: str) -> dict[str, Any]:
    topics = json.loads((shared / "bench" / "topics.json").read_bytes())
    return next(topic for topic in topics if topic["name"] == name)


@contextmanager
def _serving(shared: Path) -> Iterator[int]:
    script = shared / "bench" / "webbench.py"
    command = [sys.executable, str(script), "serve", "simplewiki", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = re.search(r"port (\d+)", server.stdout.readline())
            if not port:
                sys.exit(f"{script} did not start.")
            yield int(port[1])
        finally:
            server.terminate()


def crawl_once(
    shared: Path, folder: Path, ontology: Path | str, seeds: Sequence[str], pages: int
) -> None:
    """A folder that holds a finished crawl is kept as it is."""
    done = folder.with_name(folder.name + ".done")
    if done.exists():
        return
    with _serving(shared) as port:
        urls = ["http://" + seed.replace("/", f":{port}/", 1) for seed in seeds]
        Crawl(folder).run(ontology, seeds=urls, max_pages=pages, delay=0, workers=1)
    done.touch()
