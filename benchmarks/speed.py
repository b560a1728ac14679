"""The 2,000-page speed run against its baseline, with memory, start-up and query times.

python benchmarks/speed.py [--no-baseline]     (needs the `benchmark` extra and an idle machine)
"""

import argparse
import contextlib
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from judges import BENCH, PYTHON, SEMCRAWL, SHARED, judge, ontology_topics, serve_wiki

from semcrawl.language.data import spacy_model_path

PAGES = 2000
COUNT_PAGES = "SELECT (COUNT(*) AS ?pages) { ?page a schema:WebPage }"


def seconds(*arguments: object) -> float:
    began = time.monotonic()
    command = [sys.executable, "-m", "semcrawl", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - began


@contextlib.contextmanager
def memory_samples() -> Iterator[list[int]]:
    """The resident bytes of all child processes together, twice a second."""
    samples: list[int] = []
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            with contextlib.suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                samples.append(sum(child.memory_info().rss for child in children))

    threading.Thread(target=watch, daemon=True).start()
    yield samples
    done.set()


def speed_run(web: Any, topic: dict[str, Any], folder: Path) -> float:
    judge(web, topic, "near", budget=20)  # so that the topic is cached
    with memory_samples() as samples:
        row = judge(web, topic, "near", SEMCRAWL.replace("{out}", shlex.quote(str(folder))), PAGES)
    print(f"semcrawl: {row['wall_s']:.1f} s, {row['cpu_s']:.1f} s CPU, {max(samples) / 1e9:.2f} GB")
    print(f"building the index: {seconds('query', COUNT_PAGES, '--crawl', folder):.2f} s")
    for query in (COUNT_PAGES, "top-pages"):
        print(
            f"{query}: {median(seconds('query', query, '--crawl', folder) for _ in range(5)):.2f} s"
        )
    return float(row["wall_s"])


def baseline(web: Any, topic: dict[str, Any], scratch: Path) -> float:
    (scratch / "en_core_web_sm").symlink_to(spacy_model_path())  # spaCy takes the name as a path
    script = shlex.quote(str(BENCH / "scrapy_baseline.py"))
    command = f"cd {shlex.quote(str(scratch))} && {PYTHON} {script} --nlp "
    row = judge(web, topic, "near", command + "{seeds} --max-pages {budget} --out {out}", PAGES)
    print(f"Scrapy, trafilatura and spaCy: {row['wall_s']:.1f} s, {row['cpu_s']:.1f} s CPU")
    return float(row["wall_s"])


def start_up(web: Any, scratch: Path) -> None:
    ontology = scratch / "hp.obo"  # a comment makes it a file that the cache hasn't seen
    stamp = f"\n! {time.time()}\n".encode()
    ontology.write_bytes((SHARED / "ontologies" / "topics" / "hp.obo").read_bytes() + stamp)
    seed = web.url(f"{web.hosts[0]}/index.html")
    for turn in ("first", "second"):
        web.times.clear()
        began, flags = time.monotonic(), ["--seed", seed, "--delay", 0, "--max-pages", 1]
        seconds("run", "--ontology", ontology, "--crawl", scratch / turn, *flags)
        print(f"hp.obo, start to first request, {turn} time: {web.times[0] - began:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-baseline", action="store_true")
    args = parser.parse_args()
    web, topics = serve_wiki(), ontology_topics()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        ours = speed_run(web, topics["disease"], scratch / "crawl")
        if not args.no_baseline:
            print(f"{baseline(web, topics['disease'], scratch) / ours:.1f} times as fast")
        judge(web, topics["sport"], "near", budget=20)
        row = judge(web, topics["sport"], "near")
        rate = row["budget"] / row["wall_s"]
        print(f"mostly relevant pages (harvest {row['harvest']:.2f}): {rate:.0f} pages a second")
        start_up(web, scratch)
    print(f"--help: {median(seconds('--help') for _ in range(9)):.2f} s")


if __name__ == "__main__":
    main()
