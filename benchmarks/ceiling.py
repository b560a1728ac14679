"""Pages a second of the coordinator alone: real requests and storage, with analysis replayed.

python benchmarks/ceiling.py [--pages 20000] [--only generated|padded|wiki]

"padded" is the generated web with pages of 100 kB.
The wiki is one host, so it is asked for one page at a time. It needs the reference data.
"""

import argparse
import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from generated_web import serving
from replays import Timed, generated_settings, in_a_new_process, prepare, timed_crawl

from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import prepare_topic

WIKI_TOPIC, WIKI_PAGES = "disease", 2000
ANALYSED_PAGES = 200
PADDING = 100_000


def report(name: str, timed: Timed, folder: Path) -> None:
    pages = timed.status.pages
    with CrawlFolder(folder).reading() as db:
        (links,) = db.execute("SELECT count(*) FROM link").fetchone()
    print(
        f"{name:10}{pages:8,}{links / pages:14.0f}{pages / timed.seconds:9.0f}"
        f"{timed.cpu_seconds / pages * 1000:16.2f}",
        flush=True,
    )


def generated(scratch: Path, pages: int, padding: int = 0) -> None:
    in_a_new_process(prepare)
    with serving(padding=padding) as web:
        timed = in_a_new_process(timed_crawl, scratch, generated_settings(web, pages, delay=0))
    report("padded" if padding else "generated", timed, scratch)


def wiki(scratch: Path) -> None:
    """The first crawl has the pages analysed. The second repeats it exactly, and is timed."""
    from judges import BENCH, ontology_topics
    from league import CACHE, KeptAnalyses
    from recorded import RecordedWeb

    topic = ontology_topics()[WIKI_TOPIC]
    seeds = list(map(RecordedWeb(BENCH / topic["web"]).url, topic["seeds"]["near"]))
    ontology = str(BENCH / topic["ontology"])
    settings = {"ontology": ontology, "seeds": seeds, "max_pages": WIKI_PAGES, "delay": 0}
    CACHE.mkdir(exist_ok=True)
    analyses = KeptAnalyses(CACHE / f"{WIKI_TOPIC}.sqlite")
    command = [sys.executable, BENCH / "webbench.py", "serve", "simplewiki"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            if not server.stdout.readline():
                sys.exit("The wiki's server could not start.")
            for name in ("first", "second"):
                timed = timed_crawl(scratch / name, settings, analyses.for_topic, in_flight=1)
        finally:
            server.kill()
            analyses.end()
    report("wiki", timed, scratch / name)
    seconds = analysis_seconds(Path(ontology), scratch / name)
    print(f"A worker takes {seconds * 1000:.0f} ms of CPU for a page of the wiki.")


def analysis_seconds(ontology: Path, folder: Path) -> float:
    """Over the first pages of the crawl, less a few during which the models are loaded."""
    analyser = Analyser(prepare_topic(ontology).load())
    with CrawlFolder(folder).reading() as db:
        ids = db.execute("SELECT id FROM page ORDER BY position LIMIT ?", (ANALYSED_PAGES,))
        responses = [ResponseReader(db).response(url_id) for (url_id,) in ids.fetchall()]
    times = []
    for response in responses:
        began = time.process_time()
        analyser.analyse(response)
        times.append(time.process_time() - began)
    return mean(times[10:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000, help="of the generated web")
    parser.add_argument("--only", choices=["generated", "padded", "wiki"])
    args = parser.parse_args()
    logging.getLogger("semcrawl").setLevel(logging.ERROR)
    print(f"{'web':10}{'pages':>8}{'links a page':>14}{'pages/s':>9}{'CPU ms a page':>16}")
    with tempfile.TemporaryDirectory() as scratch:
        if args.only in (None, "generated"):
            generated(Path(scratch, "generated"), args.pages)
        if args.only in (None, "padded"):
            generated(Path(scratch, "padded"), args.pages, PADDING)
        if args.only in (None, "wiki"):
            wiki(Path(scratch))


if __name__ == "__main__":
    main()
