"""Times the waits that users meet, side by side with another installation.

python benchmarks/speed.py [--only ROW...] [--against PATH/TO/semcrawl --its-data FOLDER]

Needs the `benchmark` extra and an idle machine. Each row begins with empty caches.
"""

import argparse
import contextlib
import json
import os
import shlex
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil
from installations import Installation
from judges import BENCH, PYTHON, SHARED, judge, web_of

from semcrawl.language.data import data_folder, spacy_model_path

PAGES = 2000
ONTOLOGIES = SHARED / "ontologies" / "topics"
TOPICS = {topic["name"]: topic for topic in json.loads((BENCH / "topics.json").read_bytes())}
COUNT_PAGES = "SELECT (COUNT(*) AS ?pages) { ?page a schema:WebPage }"
SMALL_ONTOLOGY = """
@prefix : <http://example.org/bees#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Bee a owl:Class ; rdfs:label "bee" . :Hive a owl:Class ; rdfs:label "hive" .
:Honeybee a owl:Class ; rdfs:subClassOf :Bee ; rdfs:label "honeybee" .
:Queen a owl:Class ; rdfs:subClassOf :Bee ; rdfs:label "queen" .
:Honey a owl:Class ; rdfs:label "honey" .
"""
SHORT_TEXT = "In May 2021, Maria Silva of Lisbon moved the queen and her bees to a new hive.\n"
NEW_CLASS = "\n[Term]\nid: DOID:9999999\nname: Spanish flu\nis_a: DOID:8469\n"
# Run in an installation's own benchmarks, which know how to replay its analysis.
SLOW_HOSTS = """
import pathlib, sys
import generated_web, replays, slow_hosts
replays.in_a_new_process(replays.prepare)
with generated_web.serving(0.2) as web:
    settings = replays.generated_settings(web, slow_hosts.PAGES["semantic"])
    timed = replays.in_a_new_process(replays.timed_crawl, pathlib.Path(sys.argv[1]), settings)
    gap = web.take_log().least_gap_at_a_host
print(timed.seconds, timed.status.pages, timed.status.harvest, gap)
"""


class Timing(NamedTuple):
    seconds: float
    notes: str = ""


@contextlib.contextmanager
def memory_samples() -> Iterator[list[int]]:
    """The resident bytes of all child processes together, twice a second."""
    samples, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            with contextlib.suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                samples.append(sum(child.memory_info().rss for child in children))

    threading.Thread(target=watch, daemon=True).start()
    yield samples
    done.set()


def judged(topic: str, command: str, budget: int | None) -> Timing:
    with memory_samples() as samples:
        row = judge(web_of(TOPICS[topic]), TOPICS[topic], "near", command, budget)
    notes = f"{row['cpu_s']:.1f} s of CPU, {max(samples) / 1e9:.2f} GB"
    return Timing(row["wall_s"], f"{notes}, harvest {row['harvest']:.3f}")


def crawl(topic: str, budget: int | None, semcrawl: Installation, scratch: Path) -> Timing:
    """From start to exit, with the topic cached."""
    judged(topic, semcrawl.crawl_command(), 1)
    return judged(topic, semcrawl.crawl_command(scratch / "crawl"), budget)


def speed_run(semcrawl: Installation, scratch: Path) -> Timing:
    seconds, notes = crawl("disease", PAGES, semcrawl, scratch)
    query = partial(semcrawl.seconds, "query", COUNT_PAGES, "--crawl", scratch / "crawl")
    first, later = query(), median(query() for _ in range(5))
    return Timing(seconds, f"{notes}; then a first query {first:.2f} s, a later one {later:.2f} s")


def baseline(scratch: Path) -> Timing:
    (scratch / "en_core_web_sm").symlink_to(spacy_model_path())  # spaCy takes the name as a path
    script = shlex.quote(str(BENCH / "scrapy_baseline.py"))
    command = f"cd {shlex.quote(str(scratch))} && {PYTHON} {script} --nlp "
    return judged("disease", command + "{seeds} --max-pages {budget} --out {out}", PAGES)


def written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def repeated(semcrawl: Installation, *arguments: object) -> Timing:
    first = semcrawl.seconds(*arguments)
    later = median(semcrawl.seconds(*arguments) for _ in range(3))
    return Timing(later, f"the first time {first:.2f} s")


def check(semcrawl: Installation, scratch: Path) -> Timing:
    return repeated(semcrawl, "check", written(scratch / "bees.ttl", SMALL_ONTOLOGY))


def annotate(semcrawl: Installation, scratch: Path) -> Timing:
    ontology = written(scratch / "bees.ttl", SMALL_ONTOLOGY)
    text = written(scratch / "short.txt", SHORT_TEXT)
    return repeated(semcrawl, "annotate", "--ontology", ontology, text)


def first_request(ontology: Path | None, semcrawl: Installation, scratch: Path) -> Timing:
    ontology, web = (
        ontology or written(scratch / "bees.ttl", SMALL_ONTOLOGY),
        web_of(TOPICS["disease"]),
    )
    flags = ["--seed", web.url(f"{web.hosts[0]}/index.html"), "--delay", 0, "--max-pages", 1]
    waits = []
    for folder in ("first", "second"):
        web.times.clear()
        began = time.monotonic()
        semcrawl.run("run", "--ontology", ontology, "--crawl", scratch / folder, *flags)
        waits.append(web.times[0] - began)
    return Timing(waits[0], f"the second time {waits[1]:.2f} s")


def rescore(semcrawl: Installation, scratch: Path) -> Timing:
    """Compared with a new crawl of the same pages, in the same order, that has no caches."""
    ontology, folder = scratch / "doid-2016.obo", scratch / "crawl"
    shutil.copyfile(ONTOLOGIES / ontology.name, ontology)
    web, topic = web_of(TOPICS["disease"]), TOPICS["disease"] | {"ontology": ontology}
    judge(web, topic, "near", semcrawl.crawl_command(folder), PAGES)
    urls = written(scratch / "urls.txt", "\n".join(map(web.url, web.log)))
    with ontology.open("a", encoding="utf-8") as file:
        file.write(NEW_CLASS)
    seconds = semcrawl.seconds("rescore", "--crawl", folder)
    flags = ["--seeds", urls, "--max-depth", 0, "--max-pages", PAGES, "--delay", 0]
    anew = semcrawl.with_empty_caches(scratch)
    anew.run("run", "--ontology", ontology, *flags, "--crawl", scratch / "anew")
    ours, theirs = (exported(semcrawl, each) for each in (folder, scratch / "anew"))
    both = [(ours[url], theirs[url]) for url in ours.keys() & theirs.keys()]
    verdicts = sum(one["relevant"] != other["relevant"] for one, other in both)
    subjects = sum(one["about"] != other["about"] for one, other in both if one["relevant"])
    score = max(abs(one["score"] - other["score"]) for one, other in both)
    return Timing(
        seconds,
        f"against a new crawl, {verdicts} of {len(both):,} verdicts and {subjects} relevant pages' "
        f"subjects differ, and scores by {score:.3f} at most",
    )


def exported(semcrawl: Installation, folder: Path) -> dict[str, Any]:
    lines = semcrawl.run("export", "--crawl", folder, "--format", "jsonl", "--all").split("\n")
    return {page["url"]: page for page in map(json.loads, filter(None, lines))}


def slow_hosts(semcrawl: Installation, scratch: Path) -> Timing:
    benchmarks = semcrawl.package.parent / "benchmarks"
    printed = semcrawl.run_python("-c", SLOW_HOSTS, scratch / "crawl", folder=benchmarks)
    seconds, pages, harvest, gap = map(float, printed.split())
    rate = f"{pages / seconds:.0f} pages a second"
    return Timing(seconds, f"{rate}, harvest {harvest:.3f}, least gap at a host {gap:.3f} s")


ROWS: dict[str, Callable[[Installation, Path], Timing]] = {
    "speed-run": speed_run,
    "long-pages": partial(crawl, "s-space", None),
    "newspaper": partial(crawl, "felix-music", None),
    "check": check,
    "annotate": annotate,
    "small-start": partial(first_request, None),
    "large-start": partial(first_request, ONTOLOGIES / "hp.obo"),
    "rescore": rescore,
    "slow-hosts": slow_hosts,
    "help": lambda semcrawl, scratch: repeated(semcrawl, "--help"),
}


def show(name: str, timing: Timing, ours: Timing) -> None:
    ratio = "" if timing is ours else f"{timing.seconds / ours.seconds:.1f} times as long; "
    print(f"  {name:9}{timing.seconds:8.2f} s  {ratio}{timing.notes}", flush=True)


def measure(row: str, installations: list[Installation], with_baseline: bool) -> None:
    print(row, flush=True)
    timings = []
    with tempfile.TemporaryDirectory() as folder:
        for each in installations:
            scratch = Path(tempfile.mkdtemp(dir=folder))
            timings.append(ROWS[row](each.with_empty_caches(scratch), scratch))
            show(each.name, timings[-1], timings[0])
        if row == "speed-run" and with_baseline:
            show("Scrapy", baseline(Path(folder)), timings[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=ROWS, help="these rows")
    parser.add_argument("--against", type=Path, help="the command of a checkout's environment")
    parser.add_argument("--its-data", type=Path, help="its data folder, filled if need be")
    parser.add_argument("--no-baseline", action="store_true", help="leave Scrapy's run out")
    args = parser.parse_args()
    if bool(args.against) != bool(args.its_data):
        parser.error("--against and --its-data go together")
    python_path = os.environ.get("PYTHONPATH", "")
    installations = [Installation("this", Path(sys.executable), data_folder(), python_path)]
    if args.against:
        python = args.against.absolute().with_name("python")
        installations.append(Installation("other", python, args.its_data.absolute()))
    for installation in installations:
        installation.set_up()
    for row in args.only:
        measure(row, installations, not args.no_baseline)


if __name__ == "__main__":
    main()
