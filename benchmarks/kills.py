"""Kill a crawl's whole process group at random moments, resuming it each time.

    python benchmarks/kills.py [--kills 50] [--seed 0]

Needs Linux or macOS. Exits with status 1 if anything was lost, damaged or fetched twice.
"""

import argparse
import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.crawl.pages import FEVERS, irrelevant, relevant
from tests.sites import Reply, Site, redirect

PAGES = 1500
PAUSE = 0.02  # between requests, so that the site outlasts the kills
# A new folder's files, in the order in which they are begun and finished.
STAGES = ("*", "*.json*", "*.json", "*.sqlite*", "*.sqlite", "*.ttl*", "*.ttl")

PAGE_FACTS = """SELECT url, reason, score, digest,
                       (SELECT count(*) FROM mention WHERE page = url.id),
                       (SELECT count(*) FROM link WHERE source = url.id)
                FROM url LEFT JOIN page USING (id) WHERE counted ORDER BY url"""
FAULTS = {
    "a page without its text or response": """SELECT 1 FROM page WHERE id NOT IN
        (SELECT id FROM content JOIN response USING (id))""",
    "a queued URL in no queue": """SELECT 1 FROM url
        WHERE state = 0 AND id NOT IN (SELECT id FROM queue)""",
    "a damaged database": "SELECT 1 FROM pragma_integrity_check WHERE integrity_check != 'ok'",
}


def random_site(chance: random.Random) -> Site:
    paths = ["/", *(f"/p{number}" for number in range(1, PAGES))]
    routes: dict[str, str | Reply] = {}
    for path in paths:
        kind, targets = chance.random(), chance.sample(paths, 6)
        if path == "/" or kind < 0.4:
            routes[path] = relevant(path, *targets)
        elif kind < 0.9:
            routes[path] = irrelevant(path, *targets)
        elif kind < 0.95:
            routes[path] = redirect(path + "-moved")
            routes[path + "-moved"] = relevant(path, *targets)
    return Site(routes)


def start(site: Site, folder: Path, delay: float) -> subprocess.Popen[bytes]:
    flags = ["--ontology", FEVERS, "--seed", site.url(), "--crawl", folder, "--delay", delay]
    command = [sys.executable, "-m", "semcrawl", "run", *flags, "--max-pages", 10 * PAGES]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(map(str, command), stdout=quiet, stderr=quiet, start_new_session=True)


def read(folder: Path, query: str) -> list[tuple[object, ...]]:
    if not (folder / "crawl.sqlite").exists():
        return []
    with closing(sqlite3.connect(folder / "crawl.sqlite")) as db:
        return db.execute(query).fetchall()


def next_stage(folder: Path) -> str | None:
    return next((pattern for pattern in STAGES if not any(folder.glob(pattern))), None)


def wait_for_moment(moment: str, site: Site, folder: Path, chance: random.Random) -> None:
    """Start-up takes as long as the machine likes, so most moments count from an event."""
    give_up, stage = time.monotonic() + 60, next_stage(folder)
    has_come, longest = {
        "starting": (lambda: True, 1.0),
        "making the folder": (lambda: next_stage(folder) != stage, 0.001),
        "crawling": (lambda: len(site.paths) > 8, 1.0),
    }[moment]
    while not has_come() and time.monotonic() < give_up:
        time.sleep(0.0005)
    time.sleep(chance.uniform(0, longest))


def kill_and_resume(site: Site, folder: Path, kills: int, chance: random.Random) -> list[str]:
    faults: list[str] = []
    moments: Counter[str] = Counter()
    committed: set[object] = set()
    for number in range(kills + 1):
        site.visits.clear()
        process = start(site, folder, PAUSE)
        if number < kills:
            moment = "starting" if chance.random() < 0.3 else "crawling"
            moment = "making the folder" if number < kills // 5 and next_stage(folder) else moment
            wait_for_moment(moment, site, folder, chance)
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                moments[moment] += 1
        if process.wait() not in (0, -signal.SIGKILL):
            faults.append(f"run {number} ended with status {process.returncode}")
        faults += [f"{url} fetched again" for url in committed & set(map(site.url, site.paths))]
        faults += [fault for fault, query in FAULTS.items() if read(folder, query)]
        held = {row[0] for row in read(folder, PAGE_FACTS)}
        faults += [f"{url} lost" for url in committed - held]
        committed = held
    print(f"{moments.total()} kills:", ", ".join(f"{n} {when}" for when, n in moments.items()))
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    with closing(random_site(chance)) as site, tempfile.TemporaryDirectory() as scratch:
        calm, killed = Path(scratch, "calm"), Path(scratch, "killed")
        faults = ["the undisturbed crawl failed"] if start(site, calm, 0).wait() else []
        faults += kill_and_resume(site, killed, args.kills, chance)
        expected, found = read(calm, PAGE_FACTS), read(killed, PAGE_FACTS)
    faults += [f"differs: {row}" for row in set(expected) ^ set(found)]
    print(f"{len(found)} pages, against {len(expected)} undisturbed; {len(faults)} faults")
    for fault in faults[:20]:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
