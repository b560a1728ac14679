"""`semcrawl add`, on the real readers and analysis."""

import os
import shutil
import textwrap

import pytest

from semcrawl import Crawl, SemcrawlError
from semcrawl.web.documents import folders, local_files, pdf
from tests.crawl.pages import FEVERS, OFF_TOPIC, ON_TOPIC, html, hub, relevant, sitemap
from tests.crawl.runs import InlinePool
from tests.documents import drawn_pdf, opendocument, slides, word
from tests.sites import Reply

pytestmark = pytest.mark.slow

PDF_LINES = [(50, 700 - 14 * n, line) for n, line in enumerate(textwrap.wrap(ON_TOPIC))]
KINDS = {
    "a.docx": word("Malaria A", ON_TOPIC),
    "b.pptx": slides(("Malaria B", ON_TOPIC, "")),
    "c.odt": opendocument("<text:h>Malaria C</text:h>", f"<text:p>{ON_TOPIC}</text:p>"),
    "d.PDF": drawn_pdf((50, 750, "Malaria D", 18), *PDF_LINES),
    "e.html": html("Malaria E", ON_TOPIC).encode(),
    "f.md": f"# Malaria F\n\n{ON_TOPIC}".encode(),
    "g é#1.txt": f"Malaria G\r\n\r\n{ON_TOPIC}".encode("utf-16"),
}
TITLES = [f"Malaria {letter}" for letter in "ABCDEFG"]


@pytest.fixture
def papers(tmp_path):
    (folder := tmp_path / "my papers").mkdir()
    return folder.resolve()


@pytest.fixture
def api(crawl):
    return Crawl(crawl.path)


def note(folder, name, text=ON_TOPIC):
    (file := folder / f"{name}.md").write_text(f"# Malaria {name}\n\n{text}", encoding="utf-8")
    return file


def pages(api):
    return {page.url: page for page in api.pages(all_pages=True)}


def test_every_kind_with_no_crawl_yet(real_crawl, papers):
    for name, body in KINDS.items():
        (papers / name).write_bytes(body)
    note(papers, "ferry").write_text(OFF_TOPIC, encoding="utf-8")
    assert "--ontology" in real_crawl.command("add", papers, status=1)
    printed = real_crawl.command("add", papers, "--ontology", FEVERS)
    assert "8 new" in printed and "7 of the 8" in printed and "ferry.md (off-topic)" in printed
    api = Crawl(real_crawl.path)
    found = sorted(api.pages(), key=lambda page: page.url)
    assert [page.url for page in found] == [(papers / name).as_uri() for name in KINDS]
    assert [page.title for page in found] == TITLES
    assert all(" ".join(page.text.split()) == ON_TOPIC and page.mentions for page in found)
    assert len(list(api.query("top-pages"))) == len(api.search("cholera")) == 7
    assert len(api.report().new) == 7
    assert [(row["site"], row["pages"]) for row in api.query("top-sites")] == [
        ("your documents", 7)
    ]
    assert len(list(api.query("SELECT * { ?page a schema:DigitalDocument }"))) == 8
    status = api.status()
    assert (status.pages, status.documents, status.relevant, status.queued) == (0, 8, 7, 0)


def test_adding_again_takes_in_only_what_changed(api, papers, monkeypatch):
    same, edited, moved, gone, damaged = (note(papers, name) for name in "abcde")
    assert len(api.add(papers, ontology=FEVERS).new) == 5
    before = pages(api)
    os.utime(same, (0, 0))
    times = edited.stat()
    note(papers, "b", ON_TOPIC.replace("Cholera", "Measles"))
    os.utime(edited, ns=(times.st_atime_ns, times.st_mtime_ns))
    renamed, new = moved.rename(papers / "z.md"), note(papers, "f")
    gone.unlink()
    damaged.write_bytes(bytes(range(256)))
    analysed, submit = [], InlinePool.submit
    monkeypatch.setattr(InlinePool, "submit", lambda *a: analysed.append(a[1].url) or submit(*a))
    monkeypatch.chdir(papers)
    added = api.add("../my papers/", "a.md")
    assert [added.unchanged, added.changed, added.moved, added.new, added.missing] == [
        [file.as_uri()] for file in (same, edited, renamed, new, gone)
    ]
    assert same.as_uri() not in analysed and len(added.failed) == 1
    after = pages(api)
    for url in (file.as_uri() for file in (same, gone, damaged)):
        assert (after[url].text, after[url].fetched_at) == (
            before[url].text,
            before[url].fetched_at,
        )
    assert "Measles and" in after[edited.as_uri()].text and after[edited.as_uri()].changed_at
    assert after[renamed.as_uri()].other_urls == (moved.as_uri(),)
    assert after[renamed.as_uri()].first_seen == before[moved.as_uri()].first_seen

    api.mark(renamed, False)
    renamed.rename(moved)
    assert api.add(moved).moved == [moved.as_uri()] and len(pages(api)) == 6
    assert not pages(api)[moved.as_uri()].relevant  # the mark has moved with it
    assert len(api.versions(edited)) == 2


def test_removing(crawl, api, papers):
    first, second = note(papers, "a"), note(papers, "b")
    (neighbour := papers.with_name("my papers 2")).mkdir()
    api.add(papers, third := note(neighbour, "c"), ontology=FEVERS)
    assert "No document was added" in crawl.command("add", "--remove", first, "typo", status=1)
    assert len(pages(api)) == 3
    first.unlink()
    assert api.remove(papers, first) == [first.as_uri(), second.as_uri()]
    assert list(pages(api)) == [third.as_uri()] and api.status().documents == 1
    assert api.add(second).new == [second.as_uri()] and len(api.search("cholera")) == 2


def test_a_bad_file_is_named_and_the_rest_go_on(crawl, papers, monkeypatch):
    monkeypatch.setattr(local_files, "MAX_FILE", 2**20)
    bad = {
        "cut.docx": (KINDS["a.docx"][:5000], "damaged"),
        "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(99), "old office format"),
        "scan.pdf": (drawn_pdf(), "no text"),
        "empty.txt": (b"", "no text"),
        "huge.txt": (b"a" * (2**20 + 1), "limit of 1 MiB"),
    }
    for name, (body, _) in bad.items():
        (papers / name).write_bytes(body)
    crawl.command("add", papers, "--ontology", FEVERS, status=1)
    for name in ("~$a.docx", ".~lock.c.odt#", "._a.docx", "photo.png"):
        (papers / name).write_bytes(b"\0")
    note(papers, "z")
    printed = crawl.command("add", papers, papers / "~$a.docx")
    for name, (_, cause) in bad.items():
        assert any(name in line and cause in line for line in printed.splitlines()), name
    assert "1 new" in printed and "photo.png" in printed
    assert "a.docx" not in printed and "lock." not in printed


@pytest.mark.skipif(os.name == "nt", reason="needs links, pipes and any bytes in a name")
def test_odd_entries_of_a_folder(api, crawl, papers, tmp_path):
    (papers / "link.md").symlink_to(note(papers, "a"))
    (papers / "circle").symlink_to(papers)
    (papers / "dangling.md").symlink_to(papers / "nothing")
    os.mkfifo(papers / "pipe.txt")
    (papers / os.fsdecode(b"caf\xe9\x1b.txt")).write_text(ON_TOPIC, encoding="utf-8")
    added = api.add(papers, ontology=FEVERS)
    assert (len(added.new), len(added.failed)) == (2, 2)
    assert {page.title for page in pages(api).values()} == {"Malaria a", "caf\ufffd.txt"}
    assert api.add(tmp_path).skipped == []  # the crawl's own files are none of the user's


def test_refusals_write_nothing(api, crawl, papers, monkeypatch):
    with pytest.raises(SemcrawlError, match="no documents in"):
        api.add(papers, ontology=FEVERS)
    with pytest.raises(SemcrawlError, match='no file or folder "typo"'):
        api.add(note(papers, "a"), "typo", ontology=FEVERS)
    monkeypatch.setattr(folders, "MAX_FILES", 1)
    with pytest.raises(SemcrawlError, match="limit of 1"):
        api.add(note(papers, "b"), papers / "*.md", ontology=FEVERS)
    assert not crawl.path.exists()


def test_a_document_that_is_cut_short_says_so(crawl, papers, monkeypatch):
    from tests.web.documents.test_reading import pdf as paged

    monkeypatch.setattr(pdf, "MAX_PDF_PAGES", 2)
    (papers / "long.pdf").write_bytes(paged(pages=3))
    assert "long.pdf is past the limits" in crawl.command("add", papers, "--ontology", FEVERS)


def test_documents_beside_a_crawl(crawl, api, papers, serve, tmp_path):
    site = serve(hub({"/a": relevant("a")}))
    head = (
        f'<meta name=robots content=noindex><meta http-equiv=refresh content="0;{site.url("/x")}">'
    )
    (file := papers / "saved.html").write_text(relevant("s", site.url("/y"), head=head), "utf-8")
    ontology = shutil.copy(FEVERS, tmp_path / "fevers.ttl")
    api.add(papers, ontology=ontology)
    held = pages(api)[file.as_uri()]
    file.unlink()
    crawl.resume("--seed", site.url("/"), "--delay", 0, "--max-pages", 2)
    assert "2 pages and 1 of your documents, 3 relevant" in crawl.command("status")
    crawl.command("refresh")
    crawl.command("update")
    assert pages(api)[file.as_uri()].fetched_at == held.fetched_at
    assert not {"/x", "/y"} & set(site.paths) and api.status().queued == 0
    assert "added by you" in crawl.command("explain", file)

    with ontology.open("a", encoding="utf-8") as stream:
        stream.write(':Mosquito a owl:Class ; rdfs:label "mosquito" .\n')
    assert api.rescore().pages == 3
    now = pages(api)[file.as_uri()]
    assert "mosquito" in {mention.label for mention in now.mentions}
    assert [(p.id, p.hash) for p in now.passages()] == [(p.id, p.hash) for p in held.passages()]
    assert (api.status().pages, now.changed_at) == (2, None)
    api.export(tmp_path / "web.warc")
    assert b"saved.html" not in (tmp_path / "web.warc").read_bytes()


def test_only_run_looks_for_seeds(crawl, api, papers, serve, tmp_path):
    site = serve(hub({}))
    seed = f'<http://example.org/fevers> sc:seedURL "{site.url()}" .'
    (ontology := tmp_path / "fevers.ttl").write_text(FEVERS.read_text("utf-8") + seed, "utf-8")
    api.add(note(papers, "a"), ontology=ontology)
    crawl.command("refresh")
    crawl.command("update")
    assert (site.visits, api.status().queued) == ([], 0)
    assert api.run(allow_private=True, delay=0).relevant == 2


def test_the_crawler_reads_every_kind(crawl, api, serve):
    names = {f"/{name[0]}.{name.rpartition('.')[2]}": body for name, body in KINDS.items()}
    headers = {"Content-Type": "application/octet-stream"}
    crawl.start(serve(hub({path: Reply(body, headers=headers) for path, body in names.items()})))
    assert sorted(page.title for page in api.pages()) == [*TITLES, "Malaria, part home"]


def test_an_untitled_file_under_two_names_is_one_result(api, papers):
    for name in ("a.pdf", "copy of a.pdf"):
        (papers / name).write_bytes(drawn_pdf(*PDF_LINES))
    assert list(api.add(papers, ontology=FEVERS).left_out.values()) == ["duplicate"]


def test_documents_that_differ_by_a_figure_both_stay(api, papers):
    for cases in (12, 40):
        (papers / f"{cases}.docx").write_bytes(word("Malaria", ON_TOPIC, f"We saw {cases} cases."))
    assert not api.add(papers, ontology=FEVERS).left_out and len(list(api.pages())) == 2


def test_no_page_leads_to_a_local_file(crawl, api, papers, serve):
    api.add(own := note(papers, "own"), ontology=FEVERS)
    targets = [own.as_uri(), note(papers, "private").as_uri()]
    routes = {}
    for n, url in enumerate(targets):
        head = f'<link rel=canonical href="{url}"><link rel=next href="{url}">'
        head += f'<link rel=alternate type="application/rss+xml" href="{url}">'
        routes |= {
            f"/link{n}": relevant(f"l{n}", url, head=head),
            f"/base{n}": relevant(f"b{n}", "private.md", head=f'<base href="{url}">'),
            f"/meta{n}": relevant(f"m{n}", head=f'<meta http-equiv=refresh content="0;{url}">'),
            f"/redirect{n}": Reply("", status=302, headers={"Location": url}),
            f"/map{n}.xml": sitemap(url),
            f"/notes{n}.md": Reply(
                f"[a]({url}) <{url}>", headers={"Content-Type": "text/markdown"}
            ),
        }
    held = pages(api)[own.as_uri()]
    site = serve(hub(routes) | {"/robots.txt": f"Sitemap: {targets[1]}"})
    crawl.start(site)
    assert set(routes) <= set(site.paths)
    assert [url for url in pages(api) if url.startswith("file:")] == [own.as_uri()]
    assert pages(api)[own.as_uri()].fetched_at == held.fetched_at
    assert not api.query('ASK { ?page sc:linksTo ?to FILTER STRSTARTS(STR(?to), "file:") }')
    assert "only http and https" in crawl.resume("--seed", targets[1], status=1)
