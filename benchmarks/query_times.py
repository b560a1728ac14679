"""The time to build a crawl's indexes, and that of each saved query as a whole command.

python benchmarks/query_times.py DIR [--concepts dengue "viral disease"] [--keep-index]

`growth.py` runs this on its larger crawl.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from replays import in_a_new_process, peak_memory, size_of

from semcrawl.graph.index.store import current_index
from semcrawl.graph.index.tables import GraphTables
from semcrawl.graph.query.saved import query_text, saved_queries
from semcrawl.storage.folder import CrawlFolder

CONCEPTS = ("dengue", "viral disease")
RUNS = 3
TIMEOUT = 20  # seconds


def build_tables(folder: CrawlFolder) -> None:
    GraphTables.read(folder, lambda *_: None)


def build_store(folder: CrawlFolder) -> None:
    with current_index(folder):
        pass


def report_build(name: str, build, folder: CrawlFolder) -> None:
    began, size = time.monotonic(), size_of(folder.index)
    build(folder)
    print(
        f"{name}: {time.monotonic() - began:.0f} s, {(size_of(folder.index) - size) / 1e6:,.0f} MB "
        f"on disk, peak memory {peak_memory() / 1e6:,.0f} MB",
        flush=True,
    )


def cell(folder: Path, query: str, concept: str | None, runs: int = RUNS) -> str:
    """The median seconds, and the rows."""
    command = [sys.executable, "-m", "semcrawl", "query", query, "--crawl", folder]
    command += ["--timeout", f"{TIMEOUT}s", *(["--concept", concept] if concept else [])]
    times = []
    for _ in range(runs):
        began = time.monotonic()
        run = subprocess.run(command, capture_output=True)
        times.append(time.monotonic() - began)
        if run.returncode:
            return f"over {TIMEOUT}" if times[-1] > TIMEOUT else run.stderr.decode()
    return f"{sorted(times)[runs // 2]:.2f} ({len(run.stdout.splitlines()) - 2:,})"


def measure(folder: Path, concepts: Sequence[str] = CONCEPTS) -> None:
    for name, build in (("Saved queries' tables", build_tables), ("RDF index", build_store)):
        in_a_new_process(report_build, name, build, CrawlFolder(folder))
    headings = (*concepts, "whole topic", *(f"edited: {concept}"[:17] for concept in concepts))
    print(f"{'seconds (rows)':20}", *(f"{heading:>17}" for heading in headings))
    for name in saved_queries():
        cells = [cell(folder, name, concept) for concept in (*concepts, None)]
        edited = query_text(name) + "OFFSET 0"  # so that Oxigraph runs it
        cells += [cell(folder, edited, concept, runs=1) for concept in concepts]
        print(f"{name:20}", *(f"{each:>17}" for each in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--concepts", nargs="+", default=CONCEPTS)
    parser.add_argument("--keep-index", action="store_true", help="don't delete it first")
    args = parser.parse_args()
    CrawlFolder(args.folder).require_crawl()
    if not args.keep_index:
        shutil.rmtree(CrawlFolder(args.folder).index, ignore_errors=True)
    measure(args.folder, args.concepts)


if __name__ == "__main__":
    main()
