"""Interrupt the commands that write, and check that nothing is lost or half changed.

    python benchmarks/kills.py [--interruptions 1000] [--real 0.03] [--seed 0] [--only rescore]

An interruption is a SIGKILL, a limit on the size of files, or (if a tmpfs can be mounted) a full
disk. A command gets up to three in a row, and is then left to finish. Most commands are forks of
this process that are given the real workers' analyses from memory, and commit every 20 ms; the
share `--real` are `python -m semcrawl`. Needs Linux. Exits with status 1 if there was a fault.
"""

import argparse
import gc
import io
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the commands do
sys.path.insert(0, str(Path(__file__).parents[1]))

from interruptions import LOG, Command, fill, small_disk

from semcrawl.api import crawling
from semcrawl.cli.main import main as semcrawl
from semcrawl.errors import CrawlError
from semcrawl.records import Page, Response
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.writer import commits
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.workers import interface
from semcrawl.workers.pool import WorkerPool
from tests.crawl.pages import FEVERS, irrelevant, relevant
from tests.sites import Reply, Site, redirect

PAGES = 24
DOCUMENTS = 12
MAX_IN_A_ROW = 3
FERRIES = """
:Boat a owl:Class ; rdfs:label "ferry"@en . :Harbour a owl:Class ; rdfs:subClassOf :Boat ;
rdfs:label "harbour"@en . :Quay a owl:Class ; rdfs:subClassOf :Boat ; rdfs:label "quay"@en .
:Island a owl:Class ; rdfs:subClassOf :Boat ; rdfs:label "island"@en .
"""
ENDINGS = ("ttl", "jsonld", "rdf", "nq", "jsonl", "csv")
KILL, LIMIT, FULL = "SIGKILL", "file size limit", "full disk"
ANY_TIME, AT_START = "at a random time", "from the start"

# All that is held of a URL that has been fetched, but for times, row numbers and its score,
# which is revised until the command ends.
FACTS = {
    "url": """SELECT id, state, reason, (SELECT url FROM url AS other WHERE other.id = url.same_as)
              FROM url""",
    "page": "SELECT id, relevant, digest, canonical, title FROM page",
    "content": "SELECT * FROM content",
    "response": "SELECT id, status, body FROM response",
    "links": "SELECT source, url FROM link JOIN url ON id = target ORDER BY url",
    "evidence": "SELECT * FROM page_evidence",
    **{name: f"SELECT * FROM {name} ORDER BY 1, 2, 3" for name in ("about", "mention", "entity")},
}
FETCHED = "SELECT id, url FROM url WHERE state != 0"
SCORES = "SELECT url, round(score, 3) FROM page JOIN url USING (id) ORDER BY url"
FAULTS = {
    "a page without its text or response": """SELECT 1 FROM page WHERE id NOT IN
        (SELECT id FROM content JOIN response USING (id))""",
    "a queued URL in no queue": """SELECT 1 FROM url
        WHERE state = 0 AND id NOT IN (SELECT id FROM queue)""",
    "a damaged database": "SELECT 1 FROM pragma_integrity_check WHERE integrity_check != 'ok'",
}


class Web:
    """A site before and after an edit, served by another process so that this one can fork."""

    def __init__(self, chance: random.Random) -> None:
        paths = ["/", *(f"/p{number}" for number in range(1, PAGES))]
        old: dict[str, str | Reply] = {}
        new: dict[str, str | Reply] = {}
        for number, path in enumerate(paths):
            links = [*paths[1 + 3 * number : 4 + 3 * number], *chance.sample(paths, 3)]
            old[path] = (irrelevant if number % 3 == 2 else relevant)(path, *links)
            if number % 3 == 1:
                new[path] = relevant(f"{path} anew", *links[1:], f"{path}-unseen")
        old |= {"/p20": redirect("/there", 301), "/there": relevant("there")}
        old["/p23"] = Reply("", 404)
        new |= {"/p3": Reply("", 410), "/p6": irrelevant("drifted"), "/p9": Reply("", 403)}
        new |= {"/p12": redirect("/moved", 301), "/moved": relevant("moved")}
        self._versions, self._paths = (old, old | new), list(old | new)
        self.is_edited = multiprocessing.RawValue("b")
        self._asked = multiprocessing.RawArray("b", len(self._paths))
        ours, theirs = multiprocessing.Pipe()
        forks = multiprocessing.get_context("fork")
        forks.Process(target=self._serve, args=(ours, theirs), daemon=True).start()
        self.origin, self._pipe = ours.recv(), ours

    def take_requests(self) -> set[str]:
        asked = {self.origin + path for n, path in enumerate(self._paths) if self._asked[n]}
        self._asked[:] = bytes(len(self._paths))
        return asked

    def _serve(self, ours: Any, theirs: Any) -> None:
        def answer(handler: Any) -> str | Reply:
            if handler.path in self._paths:
                self._asked[self._paths.index(handler.path)] = 1
            return self._versions[self.is_edited.value].get(handler.path, Reply("", 404))

        ours.close()
        theirs.send(Site({"*": answer}).origin)
        with suppress(EOFError):
            theirs.recv()


class KeptAnalyses:
    """Workers that give what a real one once made of the page."""

    size = 2
    pages: dict[tuple[str, str, bytes, bool], Future[Page]] = {}

    def __init__(self, topic: CompiledTopic, *_: object) -> None:
        self._topic, self._real = topic, None

    def submit(self, response: Response) -> Future[Page]:
        key = self._topic.key, response.url, response.body, response.is_wanted
        if key not in self.pages:
            self._real = self._real or WorkerPool(self._topic, 1)
            self.pages[key] = self._real.submit(response)
        return self.pages[key]

    def close(self) -> None:
        if self._real:
            self._real.close()


class View(NamedTuple):
    """A crawl as the next command would find it."""

    pages: dict[str, list[object]]
    whole: dict[str, object]  # every table, the settings and the ontology
    faults: list[str]


def look(path: Path) -> View:
    """At a copy, so that the next command too finds the folder as the last one left it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = CrawlFolder(shutil.copytree(path, Path(scratch, "crawl")))
        try:
            if not folder.stored_settings() or not folder.database.exists():
                return View({}, {}, [])
            crawling.status(folder)
            with closing(sqlite3.connect(folder.database)) as db:
                faults = [fault for fault, query in FAULTS.items() if db.execute(query).fetchone()]
                pages, whole = read_pages(db), read_tables(db)
                whole["scores"] = db.execute(SCORES).fetchall()
        except (CrawlError, sqlite3.Error) as error:
            return View({}, {}, [f"the crawl can't be opened: {error}"])
        for file in (folder.manifest, folder.ontology):
            whole[file.name] = file.exists() and file.read_bytes()
        return View(pages, whole, faults)


def read_pages(db: sqlite3.Connection) -> dict[str, list[object]]:
    facts = defaultdict(list)
    for name, query in FACTS.items():
        for url_id, *values in db.execute(query):
            facts[url_id].append((name, *values))
    return {url: facts[url_id] for url_id, url in db.execute(FETCHED)}


def read_tables(db: sqlite3.Connection) -> dict[str, object]:
    """But for what only counts the commands: changes, laps of ranking, and temporary names."""
    names = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    keys = ("ranking", "staged")  # of the meta table
    return {
        name: Counter(row for row in db.execute(f"SELECT * FROM {name}") if row[0] not in keys)
        for name in names - {"change", "sqlite_sequence"}
    }


def unlike(one: dict[str, Any], other: dict[str, Any]) -> set[str]:
    return {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}


@dataclass
class Case:
    """A command, what it starts from, and what it does when it is left alone."""

    arguments: list[object]
    start: Path | None
    output: Path | None = None
    before: View = field(init=False)
    after: View = field(init=False)
    # A rescore that follows a committed one ranks the links by a newer model.
    repeated: list[dict[str, object]] = field(default_factory=list)
    files: set[str] = field(init=False)
    exported: bytes = field(init=False)
    phases: Counter[str] = field(init=False)
    seconds: float = field(init=False)

    @property
    def name(self) -> str:
        return str(self.arguments[0])

    def half_changes(self, now: View) -> Iterator[str]:
        if self.name in ("run", "refresh", "update", "add"):
            for url in unlike(now.pages, self.before.pages) & unlike(now.pages, self.after.pages):
                yield f"{url} is neither as before nor as after"
        elif now.whole not in (self.before.whole, self.after.whole, *self.repeated):
            new, old = unlike(now.whole, self.before.whole), unlike(now.whole, self.after.whole)
            yield f"{sorted(new)} have changed, and {sorted(old)} are not as after"
        if self.output and self.exported_now() not in (OLD_EXPORT, self.exported):
            yield "the export is neither the old file nor the new one"

    def shortfalls(self, now: View) -> Iterator[str]:
        is_exact = self.name in ("rescore", "export")  # else times and the order differ
        fixed = {"crawl.json", "ontology.ttl", "scores"}
        others = set() if now.whole in self.repeated else unlike(now.whole, self.after.whole)
        for name in unlike(now.pages, self.after.pages) | (others if is_exact else others & fixed):
            yield f"{name} is not as after an undisturbed {self.name}"
        if self.output and self.exported_now() != self.exported:
            yield "the export is not the undisturbed one"

    def exported_now(self) -> bytes:
        return self.output.read_bytes() if self.output and self.output.exists() else b""


OLD_EXPORT = b"An earlier export.\n"


class Bench:
    def __init__(self, disk: Path, scratch: Path, web: Web, chance: random.Random) -> None:
        self.disk, self.scratch, self.web, self.chance = disk, scratch, web, chance
        self.crawl, self.out = self.folders = disk / "crawl", disk / "out"
        self.kinds = [KILL, KILL, LIMIT, FULL if disk.is_mount() else LIMIT]
        self.counts: Counter[tuple[str, str, str, bool]] = Counter()
        self.survived, self.faults = 0, list[str]()

    def cases(self) -> Iterator[Case]:
        held, edited = self.scratch / "held", self.scratch / "edited.ttl"
        edited.write_text(FEVERS.read_text("utf-8") + FERRIES, "utf-8")
        flags = ["--ontology", FEVERS, "--seed", self.web.origin, "--delay", 0, "--workers", 1]
        yield self._rehearse(Case(["run", *flags], None))
        shutil.copytree(self.crawl, held)
        yield self._rehearse(Case(["refresh"], held))
        yield self._rehearse(Case(["update"], held))
        (documents := self.scratch / "documents").mkdir()
        for number in range(DOCUMENTS):
            page = (irrelevant if number % 3 == 2 else relevant)(f"file {number}")
            (documents / f"{number}.html").write_text(page, "utf-8")
        yield self._rehearse(Case(["add", documents], held))
        yield self._rehearse(Case(["rescore", "--ontology", edited], held))
        for ending in ENDINGS:
            output = self.out / f"export.{ending}"
            yield self._rehearse(Case(["export", "--output", output], held, output))

    def disturb(self, case: Case, most: int, is_real: bool) -> None:
        """Up to `most` interruptions in a row, and then the command is left to finish."""
        self._reset(case)
        held, story = case.before, [case.name + " (real)" * is_real]
        for turn in range(most + 1):
            self.web.take_requests()
            command = self._start(case, is_real and turn < most)
            kind, phase, committed = "", "", {}
            if turn < most:
                kind = self.chance.choice(self.kinds)
                phase, committed = self._interrupt(command, case, kind)
            status, printed = command.end()
            (self.disk / "filler").unlink(missing_ok=True)
            story.append(f"{kind} {phase}" if phase else "left alone")
            now = look(self.crawl)
            faults = [*now.faults, *case.half_changes(now)]
            is_clear = status == 1 and "Could not write" in printed and str(self.disk) in printed
            is_expected = phase and (status == -signal.SIGKILL if kind == KILL else is_clear)
            if (status and not is_expected) or "Traceback" in printed:
                faults.append(f"it ended with status {status}: {printed[-600:]}")
            for pages in (held.pages, committed):
                done = unlike(pages, case.before.pages) & pages.keys()
                faults += [f"{url} was lost" for url in done & unlike(pages, now.pages)]
            if case.name == "run":
                again = self.web.take_requests() & held.pages.keys()
                faults += [f"{url} was fetched again" for url in again]
            if status == 0:
                faults += case.shortfalls(now)
            if status == 0 and not phase:
                faults += [f"{name} is left over" for name in self._files() - case.files]
            self.faults += [f"{'; '.join(story)}: {fault}" for fault in faults]
            if status == 0 or not phase:
                self.survived += bool(phase) and kind != KILL
                return
            self.counts[case.name, kind, phase, is_real] += 1
            held = now

    def _interrupt(self, command: Command, case: Case, kind: str) -> tuple[str, dict[str, Any]]:
        """The phase, or none if the command was quicker; and the pages that readers saw then."""
        chance, committed = self.chance, {}
        if chance.random() < 0.1:
            phase = ANY_TIME if kind == KILL else AT_START
            if kind == KILL:
                command.run_for(chance.uniform(0, case.seconds))
            room = int(2 ** chance.uniform(8, 19))
        else:
            # By the root of their lengths, so that a phase of two renames isn't passed over.
            weights = [count**0.5 for count in case.phases.values()]
            (phase,) = chance.choices(list(case.phases), weights)
            left = chance.randrange(case.phases[phase])
            with closing(command.writes(self.folders)) as writes:
                if not any(each == phase and (left := left - 1) < 0 for each in writes):
                    return "", {}
            room = chance.choice([0, chance.randrange(8192)])
            if kind == LIMIT and room and command.file:  # so that a write is cut in two
                room += command.file.stat().st_size
            if phase == LOG:
                address = f"file:{self.crawl / 'crawl.sqlite'}?mode=ro"
                with suppress(sqlite3.Error), closing(sqlite3.connect(address, 0, uri=True)) as db:
                    committed = read_pages(db)
        if kind == KILL:
            command.kill()
        elif kind == LIMIT:
            command.limit_files(room)
        else:
            fill(self.disk, room)
        return phase, committed

    def _rehearse(self, case: Case) -> Case:
        self._reset(case)
        case.before = look(self.crawl)
        # Once in this process, so that its forks have the imports and the analyses.
        arguments = [*map(str, case.arguments), "--crawl", str(self.crawl)]
        with redirect_stdout(printed := io.StringIO()), redirect_stderr(printed):
            status = semcrawl(arguments)
            case.after, case.files = look(self.crawl), self._files()
            for _ in range(MAX_IN_A_ROW * (case.name == "rescore")):
                status |= semcrawl(arguments)
                case.repeated.append(look(self.crawl).whole)
        case.exported = case.exported_now()
        has_effect = case.exported != OLD_EXPORT if case.output else case.before != case.after
        if status or case.after.faults or not has_effect:
            raise SystemExit(f"An undisturbed {case.name} failed: {printed.getvalue()}")
        for thread in set(threading.enumerate()) - {threading.current_thread()}:
            thread.join(10)
        gc.collect()
        gc.freeze()
        self._reset(case)
        command, began = self._start(case, False), time.monotonic()
        case.phases = Counter(command.writes(self.folders))
        case.seconds = time.monotonic() - began
        status, said = command.end()
        if status or not case.phases:
            raise SystemExit(f"A forked {case.name} failed, or its writes can't be watched: {said}")
        return case

    def _start(self, case: Case, is_real: bool) -> Command:
        return Command([*case.arguments, "--crawl", self.crawl], is_real)

    def _reset(self, case: Case) -> None:
        for folder in self.folders:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        if case.start:
            shutil.copytree(case.start, self.crawl, dirs_exist_ok=True)
        if case.output:
            case.output.write_bytes(OLD_EXPORT)
        self.web.is_edited.value = case.name in ("refresh", "update")

    def _files(self) -> set[str]:
        return {file.name for folder in self.folders for file in folder.iterdir()}


def print_counts(counts: Counter[tuple[str, str, str, bool]], names: list[str]) -> None:
    print(f"{'':38}", *(f"{name:>8}" for name in [*names, "all"]))
    for part in (1, 2, 3):
        for value in sorted({key[part] for key in counts}):
            cells = [
                sum(n for k, n in counts.items() if (k[0], k[part]) == (name, value))
                for name in names
            ]
            title = {True: "real processes", False: "forks"}.get(value, value)
            print(f"{title:38}", *(f"{n:8}" for n in [*cells, sum(cells)]))
        print()


def main() -> int:
    names = ["run", "refresh", "update", "add", "rescore", "export"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--interruptions", type=int, default=1000)
    parser.add_argument("--real", type=float, default=0.03)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    web, share = Web(chance), args.interruptions // len(args.only)
    with (
        small_disk() as disk,
        tempfile.TemporaryDirectory() as scratch,
        patch.object(interface, "WorkerPool", KeptAnalyses),
        patch.multiple(commits, _MIN_GAP=0.02, _MAX_GAP=0.02),
    ):
        bench = Bench(disk, Path(scratch), web, chance)
        cases = list(bench.cases())
        for name in args.only:
            own, earlier = [case for case in cases if case.name == name], bench.counts.total()
            while (done := bench.counts.total() - earlier) < share and len(bench.faults) < 100:
                real = sum(n for key, n in bench.counts.items() if key[0] == name and key[3])
                most = min(chance.randint(1, MAX_IN_A_ROW), share - done)
                bench.disturb(chance.choice(own), most, real < args.real * done)
            print(f"{name}: {done} interruptions, {len(bench.faults)} faults so far", flush=True)
    print_counts(bench.counts, args.only)
    print(f"{bench.counts.total():,} interruptions, {len(bench.faults)} faults.")
    print(
        f"Checked and not counted: {bench.survived} that finished despite a limit or a full disk."
    )
    print(*bench.faults[:30], sep="\n")
    return 1 if bench.faults else 0


if __name__ == "__main__":
    sys.exit(main())
