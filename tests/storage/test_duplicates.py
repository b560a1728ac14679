import random
from contextlib import closing

import pytest

from tests.graph.crawls import SITE, Crawl


def prose(count, seed=0):
    chance = random.Random(seed)
    return " ".join(f"w{chance.randrange(5000)}" for _ in range(count))


def edited(text, place=10):
    words = text.split()
    return " ".join([*words[:place], "changed", *words[place + 1 :]])


@pytest.fixture
def crawl(tmp_path):
    crawl = Crawl(tmp_path / "crawl")
    with closing(crawl.db):
        yield crawl


def groups(crawl):
    """Each result's path, with those of the pages that it stands for."""
    rows = crawl.db.rows("SELECT id, url, same_as FROM url JOIN page USING (id)")
    paths = {url_id: url.removeprefix(SITE) for url_id, url, _ in rows}
    return {
        paths[url_id]: {paths[other] for other, _, same_as in rows if same_as == url_id}
        for url_id, _, first in rows
        if first is None
    }


def test_the_parts_of_an_article_stay_whatever_they_call_canonical(crawl):
    for part in "123":
        crawl.add(part, "One title", f"{prose(100)} {prose(60, part)}", canonical=SITE + "1")
    assert groups(crawl) == {"1": set(), "2": set(), "3": set()}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("words", [40, 400, 4000])
def test_files_that_differ_by_a_word_are_a_group_in_any_order(crawl, words, order):
    files = [("a.pdf", prose(words)), ("a-final.pdf", edited(prose(words)))]
    for name, text in files[::order]:
        crawl.add(name, name, text, media_type="application/pdf")
    assert groups(crawl) == {"a.pdf": {"a-final.pdf"}}


def test_the_canonical_page_stands_for_its_group(crawl):
    crawl.add("a", "Print: story", prose(300) + " Printed today", canonical=SITE + "story")
    crawl.add("story", "Story", prose(300))
    assert groups(crawl) == {"story": {"a"}}


def test_short_pages_of_one_template_stay_apart(crawl):
    crawl.add("a", "Arles", prose(60))
    crawl.add("b", "Brest", edited(prose(60)))
    crawl.add("c", "Caen", edited(prose(60), 20), media_type="text/plain")
    assert groups(crawl) == {"a": set(), "b": set(), "c": set()}


def test_a_group_follows_its_pages(crawl):
    for name, place in zip("abc", (5, 50, 90), strict=True):
        crawl.add(name, "Notice", edited(prose(200), place))
    assert groups(crawl) == {"a": {"b", "c"}}
    crawl.add("a", "Notice", prose(200, seed=1))
    assert groups(crawl) == {"a": set(), "b": {"c"}}
    crawl.retire("b")
    assert groups(crawl) == {"a": set(), "c": set()}
    assert crawl.db.value("SELECT count(DISTINCT page) FROM fingerprint") == 2


def test_nearly_every_near_copy_is_found_and_no_other_page(crawl):
    for seed in range(100):
        crawl.add(f"{seed}", "Notice", prose(150, seed))
        crawl.add(f"{seed}-copy", "Notice", edited(prose(150, seed), seed))
    assert groups(crawl) == {f"{seed}": {f"{seed}-copy"} for seed in range(100)}
