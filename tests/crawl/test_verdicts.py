import random
import shutil

import pytest

from semcrawl.crawl.session import open_session
from semcrawl.crawl.verdicts import Verdicts, most_instructive
from semcrawl.curate.explain.explanation import explain_url
from semcrawl.workers import interface
from tests.crawl.pages import FEVERS, html
from tests.crawl.runs import InlinePool, Runs
from tests.sites import Site
from tests.storage.writers import save_mark

pytestmark = pytest.mark.slow

WARD = [
    "Nurses told us that the ward was full of sick children by the weekend.",
    "We watched doctors hand out tablets and mosquito nets at the clinic.",
    "The hospital has asked for more beds, and our patients wait for blood tests.",
    "Health workers went from door to door with us, looking for the infected.",
    "Anna Okafor of the Red Cross said that we should fear a wider epidemic.",
    "I saw mothers queue for medicine as the outbreak reached the villages.",
]
HARBOUR = [
    "We took the ferry from the harbour at nine, with our bicycles on deck.",
    "Tickets are sold on the quay, and I found the fares higher than last year.",
    "The captain told us that a new boat will sail to the island in spring.",
    "Our crossing was calm, and we landed at the pier before noon.",
    "I watched the crew tie up beside the fishing fleet.",
    "We hear that the timetable will change when the winter storms begin.",
]


def report(number, sentences, *more):
    text = " ".join([*random.Random(number).sample(sentences, 5), *more])
    return html(f"What we saw on day {number} of our journey", text)


SURE = {
    f"/sure{n}": report(n, WARD, "Malaria and cholera spread, as did typhoid.") for n in range(24)
}
OTHER = {f"/other{n}": report(n, HARBOUR) for n in range(30, 66)}
# It names no concept, so only the crawl can tell that it belongs.
HINTED = {"/hinted": report(99, WARD, "Anna Okafor works in Kenya.")}
ROUTES = HINTED | SURE | OTHER


@pytest.fixture(scope="module")
def site():
    site = Site(dict(ROUTES), "127.0.0.1")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(interface, "WorkerPool", InlinePool)
        yield site
    site.close()


def fetch(crawl, site, paths):
    seeds = [word for path in paths for word in ("--seed", site.url(path))]
    crawl.command("run", "--ontology", FEVERS, "--delay", 0, *seeds)
    return crawl


@pytest.fixture(scope="module")
def whole(site, tmp_path_factory):
    return fetch(Runs(tmp_path_factory.mktemp("whole") / "crawl"), site, ROUTES)


@pytest.fixture
def copy(whole, tmp_path):
    return Runs(shutil.copytree(whole.path, tmp_path / "copy"))


def verdicts(crawl):
    return crawl.sql(
        """SELECT url, score, relevant, (SELECT count(*) FROM mention WHERE page = id),
                  (SELECT count(*) FROM entity WHERE page = id)
           FROM page JOIN url USING (id) ORDER BY url"""
    )


def judge_again(crawl):
    """The URLs that join the harvest, and those that leave it."""
    query = "SELECT url FROM url JOIN page USING (id) WHERE relevant"
    before = {url for (url,) in crawl.sql(query)}
    with open_session(crawl.folder, {}, will_fetch=False) as session:
        session.analysis.judge_again()
    after = {url for (url,) in crawl.sql(query)}
    return after - before, before - after


def test_the_harvest_does_not_depend_on_the_order_of_fetching(site, whole, crawl, other_crawl):
    assert whole.harvest(site) == {*SURE, *HINTED}
    assert not fetch(crawl, site, HINTED).harvest(site)
    in_graph = "ASK { ?page sc:relevant true ; schema:url ?url FILTER contains(str(?url), 'hint') }"
    assert not crawl.sparql(in_graph.replace("ASK", "SELECT ?url"))
    fetch(crawl, site, [*OTHER, *SURE])
    assert crawl.sparql(in_graph.replace("ASK", "SELECT ?url"))
    fetch(fetch(other_crawl, site, [*SURE, *OTHER]), site, HINTED)
    assert verdicts(crawl) == verdicts(other_crawl) == verdicts(whole)
    assert all(bool(entities) == relevant for url, _, relevant, _, entities in verdicts(whole)[:37])


def test_a_long_crawl_judges_stored_pages_only_at_exit(site, whole, crawl, monkeypatch):
    judgings, judge = [], Verdicts.judge_again

    def counted(self, workers, **options):
        judgings.append(options.get("exactly", True))
        return judge(self, workers, **options)

    monkeypatch.setattr("semcrawl.crawl.verdicts._MAX_JUDGED_MIDWAY", 5)
    monkeypatch.setattr(Verdicts, "judge_again", counted)
    assert verdicts(fetch(crawl, site, ROUTES)) == verdicts(whole)
    assert judgings == [True]


def test_judging_again_or_rescoring_changes_nothing(whole, copy):
    changes = copy.sql("SELECT count(*) FROM change")
    assert judge_again(copy) == (set(), set())
    assert copy.sql("SELECT count(*) FROM change") == changes
    copy.command("rescore")
    assert verdicts(copy) == verdicts(whole)


def test_a_mark_is_the_verdict_and_teaches_until_it_is_taken_back(site, whole, copy):
    marks = {"/sure0": False, **{f"/other{n}": True for n in range(30, 36)}}
    for path, mark in marks.items():
        save_mark(copy.folder, site.url(path), mark)
    site.visits.clear()
    joined, left = judge_again(copy)
    assert site.url("/sure0") in left and len(joined) > 6 and not site.visits
    rows = {url: rest for url, *rest in verdicts(copy)}
    assert rows[site.url("/sure0")] == [0, 0, 0, 0] and rows[site.url("/other30")][:2] == [1, 1]
    copy.command("rescore")
    assert {url: rest for url, *rest in verdicts(copy)} == rows
    with copy.folder.reading() as db:
        queue = [page.url for page in most_instructive(db, {}, 100)]
    assert sorted(queue) == sorted(site.url(path) for path in ROUTES if path not in marks)
    for path in marks:
        save_mark(copy.folder, site.url(path), None)
    judge_again(copy)
    assert verdicts(copy) == verdicts(whole)


def test_pages_without_evidence_keep_their_verdicts_until_a_rescore(site, whole, copy):
    copy.change("DELETE FROM page_evidence")  # as in a folder of format 1
    assert judge_again(copy) == (set(), set())
    assert verdicts(copy) == verdicts(whole)
    assert explain_url(copy.folder, site.url("/sure1")).analysis.parts
    save_mark(copy.folder, site.url("/sure0"), False)
    assert judge_again(copy) == (set(), {site.url("/sure0")})
    save_mark(copy.folder, site.url("/sure0"), None)
    assert judge_again(copy) == ({site.url("/sure0")}, set())
    copy.command("rescore")
    assert verdicts(copy) == verdicts(whole)


def test_explain_tells_what_the_crawl_adds(site, whole):
    found = explain_url(whole.folder, site.url("/hinted"))
    parts = {part.name: part.contribution for part in found.analysis.parts}
    assert found.analysis.own_score < 0.5 < found.analysis.score == found.score and not found.notes
    assert parts["no_concepts"] < 0 < sum(parts.values()) < parts["peers"]
    assert all("/sure" in page.url for page in found.analysis.similar_pages)
    text = whole.command("explain", site.url("/hinted"))
    assert "how relevant the pages like it in this crawl are" in text
    assert "Most like it in this crawl" in text
