"""Analysis on real Dask clusters. Each process takes seconds to start, so tests share them."""

import signal
import socket
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
import trustme

from semcrawl.bundled import bundled_folder
from semcrawl.errors import InputError
from semcrawl.records import Response
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.workers.dask.cluster import ClusterPool, scheduler_address
from tests.crawl.pages import FEVERS, hub, numbered, relevant
from tests.topic.small_topics import no_embedding_model
from tests.workers.clusters import NO_SEMCRAWL, Cluster, kill, submit, until
from tests.workers.mishaps import HARMLESS, HTML, mishaps

pytest.importorskip("distributed")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="uses links and POSIX signals"),
]

OLDER = "import semcrawl.version\nsemcrawl.version.VERSION = '0.0.1'\n"
NOTING = """
def dask_setup(worker):
    from semcrawl.workers.dask import worker as dask_worker
    from semcrawl.workers.pool import WorkerPool

    def noting(*arguments):
        with open("topics", "ab") as file:
            file.write(b".")
        return WorkerPool(*arguments)

    dask_worker.WorkerPool = noting
"""


@pytest.fixture(scope="module")
def light_topic():
    """Another topic, which loads no embedding model."""
    with no_embedding_model():
        return prepare_topic(FEVERS)


@pytest.fixture(scope="module")
def responses():
    files = sorted((bundled_folder("examples") / "site").rglob("*.html"))[::6]
    return [Response(f"http://site.test/{f.name}", 200, HTML, f.read_bytes(), 0) for f in files]


@pytest.fixture(scope="module")
def expected(topic, responses):
    pages = list(map(Analyser(topic.load()).analyse, responses))
    assert {page.relevant for page in pages} == {True, False}
    return pages


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    """A scheduler, and one worker with two threads."""
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.worker = cluster.add_worker("first", 2, preload=NOTING)
        cluster.wait_for("first")
        yield cluster


def topics_received(cluster, name):
    file = cluster.folder / name / "topics"
    return len(file.read_bytes()) if file.exists() else 0


@pytest.mark.parametrize(
    ("written", "address"),
    [
        (" TCP://node-1.lab:9000/ ", "tcp://node-1.lab:9000"),
        ("10.0.0.5:8786", "tcp://10.0.0.5:8786"),
        ("tls://[::1]", "tls://[::1]:8786"),
    ],
)
def test_addresses_are_completed(written, address):
    assert scheduler_address(written) == address


@pytest.mark.parametrize("written", ["", "http://a:8787/status", "a:0", "a:99999", "a:b", "a b"])
def test_a_bad_address_is_refused_at_once(crawl, serve, written):
    assert "not the address of a Dask" in crawl.start(serve(), "--cluster", written, status=1)


def test_without_dask_the_message_says_what_to_install(crawl, serve, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "`cluster` extra" in crawl.start(serve(), "--cluster", "127.0.0.1:1", status=1)


def test_an_unreachable_scheduler_leaves_no_crawl_folder(crawl, serve):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        printed = crawl.start(serve(), "--cluster", address, status=1)
    assert f"scheduler at tcp://{address}: nothing listens there" in printed
    assert not crawl.path.exists()


def test_two_topics_share_a_cluster_and_get_the_local_analysis(
    shared_cluster, topic, light_topic, responses, expected
):
    cluster, before = shared_cluster, topics_received(shared_cluster, "first")
    other_expected = list(map(Analyser(light_topic.load()).analyse, responses))
    assert other_expected != expected
    with (
        closing(ClusterPool(cluster.address, topic)) as pool,
        closing(ClusterPool(cluster.address, light_topic)) as other_pool,
    ):
        results, other_results = submit(pool, responses), submit(other_pool, responses)
        assert results() == expected and other_results() == other_expected
        assert pool.size == other_pool.size == 2
        ours = [
            *cluster.processes,
            *cluster.worker.children(),
            psutil.Process(pool._relay.process.pid),
        ]
        sockets = [each for process in ours for each in process.net_connections()]
        hosts = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
        assert hosts == {"127.0.0.1"}
    assert topics_received(cluster, "first") == before + 2
    until(lambda: not cluster.worker.children())
    # The suite's guard would have refused a look at any other address, and Dask logs that.
    logs = [log.read_text("utf-8") for log in cluster.folder.glob("*/log")]
    assert logs and not any("loopback only" in log for log in logs)


def test_a_page_that_raises_or_crashes_fails_alone_and_is_logged(shared_cluster, light_topic, log):
    with closing(ClusterPool(shared_cluster.address, light_topic, log)) as pool:
        raised, crashed, page = submit(pool, [*mishaps("raises", "crashes"), HARMLESS])()
    assert raised.startswith("ValueError") and crashed == "the worker died" and page.text
    text = log.read_text("utf-8")
    for name in ("raises", "crashes"):
        assert f"http://site.test/{name}: " in text and f"in {name}\n" in text


def test_ctrl_c_is_quick_and_quiet_and_frees_the_workers(shared_cluster, crawl, serve):
    site = serve(hub(numbered(400)))
    arguments = crawl.process_arguments(site, "--cluster", shared_cluster.address)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with psutil.Popen(arguments, **pipes) as run:
        until(lambda: site.paths or run.poll() is not None)
        for process in [run, *run.children()]:
            process.send_signal(signal.SIGINT)
        printed, errors = run.communicate(timeout=30)
    assert run.returncode == 130 and "it was interrupted" in printed
    assert "distributed" not in errors and "Traceback" not in errors
    until(lambda: not shared_cluster.worker.children())
    assert shared_cluster.address.encode() not in crawl.folder.manifest.read_bytes()


def test_unfit_workers_are_named_and_a_late_one_replaces_the_only_good_one(
    tmp_path, light_topic, responses, caplog
):
    expected = list(map(Analyser(light_topic.load()).analyse, responses))
    with closing(Cluster(tmp_path)) as cluster:
        first = cluster.add_worker("first")
        cluster.add_worker("bare", preload=NO_SEMCRAWL)
        cluster.add_worker("old", preload=OLDER)
        cluster.add_worker("empty", has_data=False)
        cluster.wait_for("first")
        with closing(ClusterPool(cluster.address, light_topic)) as pool:

            def left_out():  # a slow start is told of too
                return sorted(line for line in caplog.messages if "left out" in line)

            until(lambda: len(left_out()) == 3)
            bare, empty, old = left_out()
            assert bare.startswith("The worker bare (tcp://") and "it has no semcrawl" in bare
            assert empty.startswith("The worker empty") and "Run `semcrawl setup`" in empty
            assert old.startswith("The worker old") and "it has semcrawl 0.0.1" in old
            assert pool.size == 1
            first.children()[0].suspend()
            results = submit(pool, responses)
            time.sleep(0.1)  # for pages to reach it
            kill(first)
            until(lambda: "no usable worker left" in caplog.text)
            cluster.add_worker("late", preload=NOTING)
            assert results() == expected
            assert topics_received(cluster, "late") == 1


def test_over_tls_a_killed_scheduler_stops_the_crawl_and_it_resumes(
    tmp_path, crawl, serve, monkeypatch, topic
):
    authority, pem, ca = trustme.CA(), tmp_path / "node.pem", tmp_path / "ca.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("cluster").private_key_and_cert_chain_pem.write_to_path(pem)
    flags = ["--protocol", "tls", "--tls-ca-file", ca, "--tls-cert", pem, "--tls-key", pem]
    with closing(Cluster(tmp_path / "tls", *flags)) as cluster:
        cluster.add_worker("only")
        with pytest.raises(InputError, match="DASK_DISTRIBUTED__COMM__TLS__CA_FILE is not set"):
            ClusterPool(cluster.address, topic)
        monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TLS__CA_FILE", str(ca))
        monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT", str(pem))
        cluster.wait_for("only")
        routes = hub(numbered(12))
        routes["/p6"] = lambda _: kill(cluster.scheduler) or relevant("p6")
        site = serve(routes)
        flags = ["--cluster", cluster.address, "--strategy", "breadth-first"]
        printed = crawl.start(site, *flags, status=1)
    assert f"scheduler at {cluster.address} was lost" in printed and "same command" in printed
    saved, site.visits[:] = crawl.harvest(site), []
    assert "/" in saved and "/p6" not in saved
    crawl.resume()
    assert crawl.harvest(site) == set(routes) and saved.isdisjoint(site.paths)
    assert not any(crawl.reasons(site).values())
