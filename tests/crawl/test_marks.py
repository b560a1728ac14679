import shutil

import pytest

from semcrawl import Crawl
from semcrawl.crawl.marks import learn_from_marks
from semcrawl.crawl.session import open_session
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.strategies.semantic.scorer import MAX_TUNNEL_LENGTH
from tests.sites import Site
from tests.storage.writers import save_mark

pytestmark = pytest.mark.slow

STEPS = "abcdefghijklmnop"[: MAX_TUNNEL_LENGTH + 2]


def page(name, links=()):
    anchors = " ".join(f'<a href="{link}">Read on</a>' for link in links)
    text = f"The committee of {name} met on a wet evening and talked about the new bus shelter. "
    return f"<title>Notes of {name}</title><main><p>{text * 3}{anchors}</p></main>"


@pytest.fixture(scope="module")
def site():
    routes = {f"/{hub}": page(hub, [f"/{hub}-{leaf}" for leaf in "xyz"]) for hub in ("one", "two")}
    routes |= {f"/{step}": page(step, [f"/{chr(ord(step) + 1)}"]) for step in STEPS}
    site = Site(routes | {"*": lambda request: page(request.path)})
    yield site
    site.close()


def crawled(site, path, seeds, pages):
    seeds = [site.url(seed) for seed in seeds]
    Crawl(path).run("health.owl", seeds=seeds, max_pages=pages, delay=0, workers=1)
    return CrawlFolder(path)


@pytest.fixture(scope="module")
def hubs(site, tmp_path_factory):
    """Two pages that are alike, with their links queued."""
    return crawled(site, tmp_path_factory.mktemp("marks") / "crawl", ["/one", "/two"], 2).path


@pytest.fixture
def folder(hubs, tmp_path):
    return CrawlFolder(shutil.copytree(hubs, tmp_path / "crawl"))


def next_run(site, folder, pages):
    site.visits.clear()
    Crawl(folder.path).run(max_pages=pages)
    return site.paths


def lead_of(session, url):
    return session.frontier.lead(UrlReader(session.writer.db).find(url).id)


def learn(session):
    """What a run does first. Returns the queued paths, best first."""
    learn_from_marks(session.writer, session.frontier, "semantic")
    rows = session.writer.db.execute(
        "SELECT url FROM queue JOIN url USING (id) ORDER BY priority DESC"
    )
    return [url.rpartition("/")[2] for (url,) in rows]


def test_a_mark_changes_what_the_next_run_fetches(site, folder, hubs, tmp_path):
    unmarked = CrawlFolder(shutil.copytree(hubs, tmp_path / "unmarked"))
    (usual,) = next_run(site, unmarked, 3)
    other = "/two" if usual.startswith("/one") else "/one"
    save_mark(folder, site.url(other), True)
    assert sorted(next_run(site, folder, 5)) == [f"{other}-{leaf}" for leaf in "xyz"]


def test_a_mark_opens_a_tunnel_that_was_too_long(site, tmp_path):
    site.visits.clear()
    folder = crawled(site, tmp_path / "crawl", ["/a"], 50)
    assert site.paths == [f"/{step}" for step in STEPS[:-1]]
    save_mark(folder, site.url(f"/{STEPS[-2]}"), True)
    assert next_run(site, folder, len(STEPS)) == [f"/{STEPS[-1]}"]


def test_each_mark_is_taught_once_and_again_after_a_rescore(site, folder, monkeypatch):
    taught = []
    with open_session(folder, {}) as session:
        scorer = type(session.frontier.scorer)
        monkeypatch.setattr(
            scorer, "correct", lambda _, lead, mark: taught.append((lead.url, mark))
        )
        one, two = site.url("/one"), site.url("/two")
        save_mark(folder, one, True)
        save_mark(folder, site.url("/never-fetched"), True)
        assert learn(session) == learn(session) and taught == [(one, True)]
        assert learn(session)[0].startswith("one")
        save_mark(folder, two, True)
        save_mark(folder, one, False)
        ranked = learn(session)
        assert taught[1:] == [(one, False), (two, True)]
        assert [path[:3] for path in ranked] == ["two"] * 3 + ["one"] * 3
        session.rescore()
        assert sorted(learn(session)[:3]) == sorted(ranked[:3])
        assert taught[3:] == taught[1:3]
        save_mark(folder, two, None)
        session.analysis.judge_again()
        assert taught[5:] == [(two, False)]
        assert lead_of(session, two + "-x").evidence.best_parent < 0.5


def test_the_model_is_saved_with_what_it_has_learned(example_crawl, tmp_path):
    folder = CrawlFolder(shutil.copytree(example_crawl, tmp_path / "crawl"))
    with open_session(folder, {}) as session:
        lead = lead_of(session, session.settings.seeds[0].replace("index", "sport/chess"))
        before = session.frontier.scorer.priorities([lead])
        save_mark(folder, lead.url, True)
        learn(session)
        assert session.frontier.scorer.priorities([lead]) > before
        session.writer.db.rollback()
        assert MetaReader(session.writer.db).get("strategy") == {
            "semantic": session.frontier.scorer.state()
        }
        assert MetaReader(session.writer.db).get("marks")["learned"] == {lead.url: True}
