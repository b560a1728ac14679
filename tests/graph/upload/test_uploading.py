"""`semcrawl export --to`, against Oxigraph's own server."""

import base64
import io
import itertools
import re
import socket
import ssl
from contextlib import ExitStack, closing

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, RdfFormat, Store, parse

from semcrawl.cli.main import main
from semcrawl.graph.export.formats import export
from semcrawl.graph.upload import batches, store_client
from tests.graph.crawls import CONCEPTS, ONTOLOGY, SITE
from tests.graph.upload.stores import canonical, gateway, oxigraph_server
from tests.sites import Reply

pytestmark = pytest.mark.slow

GRAPH = "https://w3id.org/semcrawl/id/crawl/test"
PASSWORD = "s3crét:@/x"
WRITTEN_PASSWORD = "s3cr%C3%A9t:@%2Fx"


def claim(text):
    return f'_:a <https://schema.org/author> _:b .\n_:b <https://schema.org/name> "{text}" .\n'


@pytest.fixture(scope="module")
def server():
    with oxigraph_server() as running:
        yield running


@pytest.fixture
def store(server, monkeypatch):
    monkeypatch.setattr(store_client, "PAUSES", (0, 0))
    server.update("DROP ALL")
    return server


@pytest.fixture
def front(store):
    with ExitStack() as sites:
        yield lambda *args, **options: sites.enter_context(
            closing(gateway(store, *args, **options))
        )


@pytest.fixture
def load(capsys):
    def run(folder, url, *flags, status=0):
        code = main(["export", "--crawl", str(folder.path), "--to", url, *map(str, flags)])
        printed = "".join(capsys.readouterr())
        assert code == status, printed
        return printed

    return run


def exported(folder, graph=GRAPH):
    """The N-Quads export, with its default graph renamed, as a store spells its numbers."""
    stream, kept = io.BytesIO(), Store()
    export(folder, "nquads", stream)
    for quad in parse(stream.getvalue(), RdfFormat.N_QUADS):
        is_main = quad.graph_name == DefaultGraph()
        kept.add(Quad(*quad.triple, NamedNode(graph)) if is_main else quad)
    return canonical(kept)


def held(store):
    return canonical(q for q in store.quads() if str(q.graph_name) != f"<{GRAPH}/load>")


@pytest.mark.parametrize("size", [300, batches.BATCH_BYTES])
def test_the_store_gets_the_export_however_often_and_in_whatever_batches(
    folder, store, load, monkeypatch, size
):
    monkeypatch.setattr(batches, "BATCH_BYTES", size)
    for _ in range(2):
        assert f"<{GRAPH}>" in load(folder, store.url)
        assert held(store) == exported(folder)


@given(
    st.lists(st.tuples(st.integers(0, 24), st.integers(0, 24)), max_size=25), st.integers(1, 400)
)
def test_no_blank_node_is_in_two_batches(edges, size):
    def node(number):
        return BlankNode(f"n{number}") if number < 16 else NamedNode(f"urn:n:{number}")

    quads = [Quad(node(a), NamedNode("urn:p"), node(b)) for a, b in edges]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_BYTES", size)
        made = list(batches.batches(batches.blocks_of(quads)))
    labels = [set(re.findall(rb"_:\w+", batch.triples)) for batch in made]
    assert sum(map(len, labels)) == len(set().union(*labels))
    assert [batch.has_blanks for batch in made] == list(map(bool, labels))
    lines = [line for batch in made for line in batch.triples.decode().splitlines()]
    assert sorted(lines) == sorted(f"{quad} ." for quad in quads)
    assert all(b.has_blanks or len(b.triples) <= size or b.triples.count(b"\n") == 1 for b in made)


def fill(crawl):
    for name in ("stays", "changes", "leaves", "a?f[0]=1&g=+", "a?f%5B0%5D=1&g=+"):
        label = str(len(name))
        crawl.add(
            name, name, f"dengue {name}", claims=claim(name).replace("_:", f"_:{name[0]}{label}")
        )


def change(crawl):
    crawl.add("changes", "Changed", 'flu in "Recife"\u2028\x00\\', claims=claim("changed"))
    crawl.add("new", "New", "asthma", claims='<urn:a> <urn:b> "c" .\n')
    crawl.retire("leaves")
    crawl.set_topic(ONTOLOGY.replace("minCardinality", "maxCardinality"), CONCEPTS, "second")


def test_a_load_cut_off_at_any_change_is_mended_by_the_next(crawl, store, front, load):
    fill(crawl)
    load(crawl.folder, store.url)
    earlier = "".join(f"GRAPH {q.graph_name} {{ {q.triple} }}\n" for q in store.quads())
    change(crawl)
    wanted, changes, last = exported(crawl.folder), itertools.count(), 0

    def cutting(request, forward):
        if request.command == "GET" or (number := next(changes)) < last:
            return forward()
        if number == last:  # a PUT empties its graph, and then the data never comes
            forward(body=b"") if request.command == "PUT" else forward()
        return Reply("Out of disk", 500)

    site = front(cutting)
    for last in itertools.count():  # noqa: B007
        store.update(f"DROP ALL; INSERT DATA {{ {earlier} }}")
        changes = itertools.count()
        arguments = ["export", "--crawl", str(crawl.folder.path), "--to", site.url("/store")]
        is_whole = main(arguments) == 0
        assert "Warning" not in load(crawl.folder, store.url)
        assert held(store) == wanted
        if is_whole:
            break
    assert last > 8


def test_other_data_is_never_changed(crawl, store, load):
    fill(crawl)
    theirs = ["urn:theirs", SITE + "stays"]

    def add_theirs(graph):
        store.update(f"INSERT DATA {{ GRAPH <{graph}> {{ <urn:a> <urn:their> 1 }} }}")

    store.update("INSERT DATA { <urn:a> <urn:their> 1 }")
    list(map(add_theirs, theirs))
    assert "didn't come from this crawl" in load(
        crawl.folder, store.url + "?graph=urn:theirs", status=1
    )
    assert "default graph" in load(crawl.folder, store.url + "?default", status=1)
    assert len(store.quads()) == 3
    assert f"claims of {SITE}stays were left out" in load(crawl.folder, store.url)
    crawl.retire("stays")
    crawl.retire("leaves")
    assert "were removed: 1" in load(crawl.folder, store.url)
    add_theirs(SITE + "leaves")  # a name that was once ours
    load(crawl.folder, store.url)
    assert sum(quad.predicate.value == "urn:their" for quad in store.quads()) == 4


@pytest.mark.parametrize("written", ["http://e.test/g#1", "http%3A%2F%2Fe.test%2Fg%231"])
def test_the_graph_can_be_named(folder, store, load, written):
    for _ in range(2):
        load(folder, f"{store.url}?graph={written}")
    assert held(store) == exported(folder, "http://e.test/g#1")


@pytest.mark.parametrize("is_empty", [True, False])
def test_nothing_is_replaced_where_graph_names_are_ignored(folder, store, front, load, is_empty):
    methods = []
    site = front(lambda r, forward: methods.append(r.command) or forward(query="default"))
    if not is_empty:
        store.update("INSERT DATA { <urn:a> <urn:b> 1 }")
    assert "doesn't keep graphs by name" in load(folder, site.url("/store"), status=1)
    assert set(methods) == ({"GET", "POST"} if is_empty else {"GET"})


def test_claims_that_the_store_rejects_leave_the_rest(crawl, store, front, load):
    fill(crawl)
    site = front(
        lambda r, forward: (
            Reply("Bad date", 400, {"Content-Type": "text/plain"})
            if (r.command, r.graph) == ("PUT", SITE + "changes")
            else forward()
        )
    )
    assert re.search("changes were left out.*Bad date", load(crawl.folder, site.url("/store")))
    graphs = {quad.graph_name.value for quad in store.quads()}
    assert SITE + "leaves" in graphs and SITE + "changes" not in graphs


def test_only_what_is_safe_to_send_twice_is_tried_again(folder, store, front, load, monkeypatch):
    turns = itertools.count()
    flaky = front(lambda _, forward: [None, Reply("Busy", 503), forward()][next(turns) % 3])
    load(folder, flaky.url("/store"))
    assert held(store) == exported(folder)
    monkeypatch.setattr(batches, "BATCH_BYTES", 300)
    blanks = []

    def losing_the_answer(request, forward):
        answer = forward()
        return blanks.append(request.command) if b"_:" in request.body else answer

    printed = load(folder, front(losing_the_answer).url("/store"), status=1)
    assert "The load is incomplete" in printed and blanks == ["POST"]


def test_a_login_is_sent_and_never_shown(folder, store, front, load, monkeypatch):
    basic = base64.b64encode(f"ana:{PASSWORD}".encode()).decode()

    def guard(request, forward):
        given = request.headers.get("Authorization")
        if given in (f"Basic {basic}", "Bearer t0ken") or "key=k3y-k3y&" in request.path:
            return forward()
        return Reply(f"No: {given} {request.path}", 401, {"Content-Type": "text/plain"})

    url = front(guard).url("/store")
    printed = load(folder, url.replace("//", f"//ana:{WRITTEN_PASSWORD}@"))
    printed += load(folder, url + "?key=k3y-k3y")
    assert "It wants a login" in load(folder, url, status=1)
    printed += load(folder, url.replace("//", "//ana:s3cr@") + "?key=k3y-bad", status=1)
    assert "doesn't accept this login" in printed and "Basic ***" in printed
    printed += load(folder, url.replace("//", "//ana:12/s3cr@"), status=1)
    monkeypatch.setenv("SEMCRAWL_STORE_TOKEN", "t0ken")
    printed += load(folder, url)
    monkeypatch.setenv("SEMCRAWL_STORE_PASSWORD", PASSWORD)
    printed += load(folder, url.replace("//", "//ana@"))
    assert not re.search("s3cr|t0ken|k3y", printed)


def test_a_digest_login_is_used_when_asked_for(folder, store, front, load):
    challenge = Reply("", 401, {"WWW-Authenticate": 'Digest realm="r", nonce="n", qop="auth"'})
    site = front(
        lambda r, forward: (
            forward()
            if 'Digest username="ana"' in r.headers.get("Authorization", "")
            else challenge
        )
    )
    load(folder, site.url("/store").replace("//", "//ana:pw@"))
    assert held(store) == exported(folder)
    assert not any("Basic" in visit.headers.get("Authorization", "") for visit in site.visits)


def test_a_redirect_is_named_and_not_followed(folder, front, load):
    other = front()
    site = front(lambda *_: Reply(status=307, headers={"Location": other.url("/store?key=s3cr")}))
    printed = load(folder, site.url("/store").replace("//", "//ana:pw@"), status=1)
    assert f"a redirect to {other.url('/store')}. " in printed and not other.visits


def test_a_private_authority_is_trusted_only_when_given(folder, store, front, load, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    url = front(tls=context).url("/store")
    assert "give --ca-bundle" in load(folder, url, status=1)
    load(folder, url, "--ca-bundle", tmp_path / "ca.pem")
    assert held(store) == exported(folder)


def test_the_proxy_is_used(folder, store, front, load, monkeypatch):
    proxy = front()
    monkeypatch.setenv("HTTP_PROXY", proxy.origin.replace("//", "//me:pw@"))
    load(folder, store.url)
    assert held(store) == exported(folder)
    assert proxy.visits[0].path.startswith(store.url)
    assert proxy.visits[0].headers["Proxy-Authorization"] == "Basic bWU6cHc="


def test_a_wrong_url_gets_an_error_that_names_the_cause(folder, store, load):
    for path in ("/query", "/update", "/", "/nowhere"):
        assert "Oxigraph's ends in /store" in load(folder, store.origin + path, status=1)
    assert store.quads() == []
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/store"
        assert re.search(f"No answer from {url}: .*refused", load(folder, url, status=1))
    for url in ("", "localhost:7878/store", "ftp://127.0.0.1/", "http://127.0.0.1:port/"):
        assert "--to needs the URL" in load(folder, url, status=1)
    assert "not an IRI" in load(folder, store.url + "?graph=my harvest", status=1)
    assert "takes no --output" in load(folder, store.url, "--output", "x.ttl", status=1)
