from contextlib import nullcontext

import numpy as np
import pytest

from semcrawl.crawl.session import open_session
from semcrawl.storage.folder import CrawlFolder
from semcrawl.strategies.classifiers.catalogue import Classifier
from semcrawl.strategies.examples.kernels import Ridge, Row, part
from tests.crawl.pages import html
from tests.crawl.runs import InlinePool
from tests.storage.writers import save_mark
from tests.strategies.examples.library import page
from tests.topic.small_topics import no_embedding_model

pytestmark = pytest.mark.slow

SUBJECTS = ("tax", "boat", "bread")


@pytest.fixture
def shelves(site, listed):
    """Only the URL's directory, whose name means nothing, tells what a link leads to."""
    names = dict(zip(SUBJECTS, ("qa", "qb", "qc"), strict=True))
    routes = {f"/{names[s]}/{n}.html": page(s, 10 + n) for n in range(20) for s in SUBJECTS}
    site.routes |= routes | {"/index": html("Contents", "All that we have is here.", *routes)}
    return {"examples": listed("/bread0", "/bread1", "/bread2"), "delay": 0}


def crawl(folder, given, **more):
    with open_session(CrawlFolder(folder), given | more, workers=InlinePool, concurrency=1) as run:
        run.crawl()
        return run.frontier.scorer


def on_shelf(paths):
    return sum(path.startswith("/qc/") for path in paths)


@pytest.mark.parametrize("machine", [nullcontext, no_embedding_model])
def test_the_place_of_good_pages_is_learned(site, shelves, tmp_path, machine):
    with machine():
        crawl(tmp_path / "crawl", shelves, max_pages=30)
    assert on_shelf(site.paths) >= 18


def test_a_resume_remembers_it(site, shelves, tmp_path):
    crawl(tmp_path / "crawl", shelves, max_pages=14)
    crawl(tmp_path / "crawl", {}, max_pages=22)
    assert on_shelf(site.paths[14:]) == 8


def test_a_chosen_classifier_gives_the_reward(site, shelves, tmp_path, monkeypatch):
    trained, fit = set(), Classifier.fit
    monkeypatch.setattr(Classifier, "fit", lambda own, *a: trained.add(own.name) or fit(own, *a))
    crawl(tmp_path / "crawl", shelves, max_pages=30, classifier="multinomial-nb")
    assert trained == {"multinomial-nb"} and on_shelf(site.paths) >= 18


def test_a_mark_is_a_known_page_in_every_later_run(site, shelves, tmp_path):
    folder = tmp_path / "crawl"
    crawl(folder, shelves, max_pages=12)
    save_mark(CrawlFolder(folder), site.url(site.paths[4]), True)
    crawl(folder, {}, max_pages=13)
    judge = crawl(folder, {}, max_pages=14)._judge
    assert [judge.rewards[marked] for marked in judge.marks] == [1]


def test_a_short_anchor_that_names_the_kind_goes_first(site, listed, tmp_path):
    names = ["Contact us", "Weather", "Our history", "Baking", "Jobs"]
    menu = " ".join(f'<a href="/m{number}">{name}</a>' for number, name in enumerate(names))
    site.routes |= {f"/bread{n}": page("bread", n) for n in range(3)}
    site.routes["/"] = html("Welcome", f"Choose where you would like to go from here. {menu}")
    given = {"examples": listed("/bread0", "/bread1", "/bread2"), "seeds": [site.url()]}
    crawl(tmp_path / "crawl", given, max_pages=5, delay=0)
    assert site.paths[-1] == "/m3"


def test_a_row_is_predicted_as_the_other_rows_predict_it():
    random = np.random.default_rng(0)
    words = random.integers(0, 9, (12, 5)).astype(str)
    rows = [Row([part("a", own), b""], random.normal(size=(1, 4))) for own in words]
    targets, noise = random.random(12), np.ones(12)
    left_out = Ridge(rows, noise, (1, 1), (1,)).left_out(targets)
    noise[3] = 1e9
    ignoring = Ridge(rows, noise, (1, 1), (1,))
    ((predicted,),) = ignoring.predict([rows[3]], [ignoring.fit(targets)])
    assert predicted == pytest.approx(left_out[3], abs=1e-4)
