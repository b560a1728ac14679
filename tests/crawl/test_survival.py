"""Kills, signals, a full disk, failing workers and folders that must be left alone."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from semcrawl.storage.schema import FORMAT
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.workers import pool
from tests.crawl.pages import FEVERS, hub, irrelevant, numbered, relevant
from tests.crawl.test_revisiting import FERRIES

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs process groups")
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
PAGES = "SELECT url, score, digest, reason FROM page JOIN url USING (id) ORDER BY url"


@contextmanager
def running(arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(arguments, start_new_session=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def limited_files(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@posix_only
def test_kills_lose_nothing_and_repeat_no_committed_page(crawl, other_crawl, serve):
    chance = random.Random(4)
    paths = ["/", *numbered(60)]
    routes = {
        path: chance.choice([relevant, irrelevant])(path, *chance.sample(paths, 4))
        for path in paths
    }
    site = serve(routes)
    other_crawl.start(site)
    committed = set()
    for requests in (0, chance.randint(8, 14), chance.randint(8, 14)):
        site.visits.clear()
        with running(crawl.process_arguments(site, "--delay", 0.1)):
            wait_until(lambda n=requests: crawl.path.exists() and len(site.paths) >= n)
        assert not committed & set(site.paths)
        if crawl.folder.database.exists():
            assert crawl.sql("PRAGMA integrity_check") == [("ok",)]
            assert committed <= crawl.results(site)
            committed = crawl.results(site)
    site.visits.clear()
    crawl.start(site)
    assert committed and not committed & set(site.paths)
    assert crawl.sql(PAGES) == other_crawl.sql(PAGES)


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_stalled_crawl_that_has_kept_a_second_run_out(crawl, serve, number):
    is_over = threading.Event()
    site = serve(hub({"/stall": lambda _: is_over.wait(60) and relevant("stall")}))
    with running(crawl.process_arguments(site)) as process:
        wait_until(lambda: "/stall" in site.paths)
        for command in ("run", "refresh", "rescore"):
            assert "already running" in crawl.command(command, status=1)
        assert crawl.command("status").startswith(("0 pages,", "1 page,"))
        os.killpg(process.pid, number)
        printed = process.communicate(timeout=10)[0]
    is_over.set()
    assert process.returncode == 130 and "interrupted" in printed and "Traceback" not in printed
    assert crawl.results(site) == {"/"}
    crawl.resume()
    assert crawl.results(site) == {"/", "/stall"}


@posix_only
def test_ctrl_c_while_compiling_leaves_nothing_behind(real_crawl, serve, tmp_path):
    unseen = tmp_path / "unseen.ttl"
    classes = (f':c{n} a owl:Class ; rdfs:label "fever {n}" .\n' for n in range(50_000))
    unseen.write_text(FEVERS.read_text("utf-8") + "".join(classes), "utf-8")
    with running(real_crawl.process_arguments(serve(), "--ontology", unseen)) as process:
        assert "compiling" in process.stdout.readline()
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGINT)
        printed = process.communicate(timeout=10)[0]
    # Interrupted inside an `exec`, Python ends by the signal, which a shell shows as 130 too.
    assert process.returncode in (130, -signal.SIGINT) and printed == "Interrupted.\n"
    assert not real_crawl.path.exists()


@posix_only
def test_a_full_disk_is_one_message_and_the_next_run_goes_on(crawl, serve):
    padding = random.Random(1).randbytes
    site = serve(
        hub(numbered(30, lambda name: relevant(name, head=f"<!--{padding(90_000).hex()}-->")))
    )
    crawl.start(site, "--max-pages", 2)
    limit = "import resource as r, sys; r.setrlimit(r.RLIMIT_FSIZE, (2**21, 2**21)); "
    run = "from semcrawl.cli.main import main; sys.exit(main(sys.argv[1:]))"
    flags = ["run", "--crawl", crawl.path, "--max-pages", "99", "--workers", "1"]
    with running([sys.executable, "-c", limit + run, *flags]) as process:
        printed = process.communicate(timeout=120)[0]
    assert process.returncode == 1 and "disk is full" in printed and "Traceback" not in printed
    committed = crawl.results(site)
    site.visits.clear()
    crawl.resume()
    assert len(crawl.results(site)) == 31 and len(committed) >= 2
    assert not committed & set(site.paths)


def test_a_worker_that_dies_or_hangs_fails_only_its_page(real_crawl, serve, monkeypatch):
    monkeypatch.setattr(pool, "MAX_ANALYSIS_SECONDS", 120)
    earlier = set(psutil.Process().children())

    def freeze_the_worker():
        (worker,) = set(psutil.Process().children()) - earlier
        worker.suspend()
        return worker

    def dies(_):
        threading.Timer(0.5, freeze_the_worker().kill).start()
        return relevant("dies")

    def hangs(_):
        monkeypatch.setattr(pool, "MAX_ANALYSIS_SECONDS", 1)
        freeze_the_worker()
        threading.Timer(1.6, monkeypatch.setattr, (pool, "MAX_ANALYSIS_SECONDS", 120)).start()
        return relevant("hangs")

    site = serve({"/": irrelevant("home", "/dies", "/next"), "/dies": dies, "/hangs": hangs})
    site.routes |= {"/next": irrelevant("next", "/hangs", "/last"), "/last": irrelevant("last")}
    real_crawl.start(site, "--workers", 1, "--strategy", "breadth-first")
    failed = real_crawl.sql("SELECT url, detail FROM url WHERE reason = 'worker-failed'")
    assert failed == [
        (site.url("/dies"), "the worker died"),
        (site.url("/hangs"), "not analysed in 1 s"),
    ]
    assert real_crawl.results(site) == {"/", "/next", "/last"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("thesis.txt", "Mine", "not a crawl folder"),
        ("crawl.json", '{"pages": 3}', "not a crawl folder"),
        ("crawl.json", f'{{"semcrawl_format": {FORMAT + 1}}}', "newer semcrawl"),
        ("crawl.json", '{"semcrawl_format": 1, "settings": {"warp": 9}}', "newer semcrawl"),
        ("crawl.json", '{"semcrawl_format": 1, "settings": {"max-pages": 9}}', '"max_pages"?'),
    ],
)
def test_a_foreign_or_newer_folder_is_refused_untouched(crawl, serve, name, content, message):
    crawl.path.mkdir()
    (crawl.path / name).write_text(content, "utf-8")
    assert message in crawl.start(serve(), status=1)
    for command in ("status", "refresh", "rescore"):
        assert message in crawl.command(command, status=1)
    assert files(crawl.path) == {crawl.path / name: content.encode()}


def test_a_damaged_database_is_named(crawl, serve):
    crawl.start(serve(hub({})))
    crawl.folder.database.write_bytes(b"Not a database" * 999)
    for command in ("run", "status"):
        assert "crawl.sqlite can't be read" in crawl.command(command, status=1)


@pytest.mark.parametrize("table", ["url", "page", "response", "queue", "change", "meta"])
def test_a_damaged_table_is_a_message_that_says_what_to_do(crawl, serve, table):
    crawl.start(serve(hub(numbered(2))), "--max-pages", 2)
    ((size,),) = crawl.sql("PRAGMA page_size")
    pages = crawl.sql("SELECT rootpage FROM sqlite_master WHERE tbl_name = ?", table)
    with crawl.folder.database.open("rb+") as file:
        for (page,) in pages:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)
    for command in ("refresh", "rescore"):
        assert "Restore it from a backup" in crawl.command(command, status=1)


@posix_only
def test_a_rescore_that_cant_write_changes_nothing(crawl, serve, tmp_path):
    ontology = shutil.copyfile(FEVERS, tmp_path / "mine.ttl")
    crawl.start(serve(hub(numbered(20))), "--ontology", ontology)
    ontology.write_text(FEVERS.read_text("utf-8") + FERRIES, "utf-8")
    prepare_topic(ontology)
    before = files(crawl.path)
    with limited_files(40 * 1024):
        assert "Could not write" in crawl.command("rescore", status=1)
    assert "21 pages" in crawl.command("status")
    assert before.items() <= files(crawl.path).items() and not crawl.folder.staged_files()


@pytest.mark.parametrize("strategy", ["breadth-first", "semantic"])
def test_a_format_1_folder_opens_answers_and_resumes(crawl, proxy, strategy):
    shutil.copytree(FORMAT_1, crawl.path)
    status = json.loads(crawl.command("status", "--json"))
    assert (status["pages"], status["relevant"], status["queued"]) == (5, 2, 3)
    assert crawl.sparql(
        "SELECT ?name { ?p schema:about :Malaria ; schema:name ?name } ORDER BY ?name"
    ) == [
        ("Malaria, part home",),
        ("Malaria, part new",),
    ]
    proxy.routes["*"] = lambda handler: relevant(handler.path)
    # The folder's own copy is too old to be used.
    proxy.routes["http://fevers.test/robots.txt"] = "User-agent: *\nDisallow: /secret"
    assert "4 relevant" in crawl.resume("--max-pages", 20, "--strategy", strategy)
    pages = {url for url in proxy.paths if "robots" not in url}
    assert pages == {"http://fevers.test/p0", "http://fevers.test/p1"}
    assert "0 left" in crawl.command("rescore")
