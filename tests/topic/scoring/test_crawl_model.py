import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.language.embeddings import unit
from semcrawl.records import EVIDENCE_VECTOR_SCALE, EVIDENCE_VECTOR_SIZE, PageEvidence
from semcrawl.topic.scoring.crawl_model import CrawlModel
from semcrawl.topic.scoring.odds import RELEVANT, to_score
from semcrawl.topic.scoring.themes import MIN_PAGES, Themes, pack_words

SPORT, FOOD, FILM, PROSE = unit(np.random.default_rng(0).standard_normal((4, EVIDENCE_VECTOR_SIZE)))
WORDS = ["".join(letters) for letters in product("bcdfgklmnp", repeat=4)]


def words(subject, seed, language="en"):
    """Forty of the subject's own hundred, and twenty that any page may have."""
    own = random.Random(subject.tobytes()).sample(WORDS[200:], 100)
    draw = random.Random(seed).sample
    return pack_words(" ".join(draw(own, 40) + draw(WORDS[:200], 20)), language)


def pages(subject, odds, seed=0, **changes):
    """One for each of the log-odds, with words of the subject, of all prose, and of its own."""
    noise = unit(np.random.default_rng([seed, len(odds)]).standard_normal((len(odds), len(PROSE))))
    vectors = np.rint(unit(subject + PROSE + noise) * EVIDENCE_VECTOR_SCALE).astype(np.int8)
    return [
        PageEvidence(
            own, own, False, False, False, "site", v.tobytes(), {}, words(subject, v.tobytes())
        )._replace(**changes)
        for own, v in zip(odds, vectors, strict=True)
    ]


def judged(crawl, marks=None):
    model = CrawlModel(dict(enumerate(crawl)), marks or {})
    return np.array([model.odds(*each) for each in enumerate(crawl)])


MIXED = pages(SPORT, [3] * 40) + pages(FOOD, [-4] * 100, seed=1)


def test_a_doubtful_page_follows_the_pages_like_it():
    doubtful = pages(SPORT, [-1], seed=2) + pages(FOOD, [1], seed=3)
    assert (judged(doubtful + MIXED)[:2] > 0).tolist() == [True, False]
    model = CrawlModel(dict(enumerate(MIXED)), {})  # and so does one that arrives later
    assert [model.odds(999, page) > 0 for page in doubtful] == [True, False]


@pytest.mark.parametrize("own", [(0.5, 4), (-5, -1.5)])
def test_a_crawl_of_one_kind_is_not_split_in_two(own):
    odds = np.linspace(*own, 100)
    crawl = pages(SPORT, odds[:50]) + pages(FILM, odds[50:], seed=1)
    assert ((judged(crawl) > 0) == (odds > 0)).all()


def test_a_crawl_that_is_all_relevant_takes_in_no_page_merely_for_its_sites_style():
    model = CrawlModel(dict(enumerate(pages(SPORT, [4] * 200))), {})
    alike, other = pages(SPORT, [-1], seed=1) + pages(FILM, [-1], seed=2)
    assert model.odds(999, alike) > 0 > model.odds(999, other)


def test_a_crawl_that_is_mostly_relevant_takes_in_no_page_merely_for_its_themes():
    crawl = pages(SPORT, [4] * 170) + pages(FOOD, [-6] * 30, seed=1)
    (other,) = pages(FILM, [-2], seed=2, words=words(SPORT, 0))
    assert CrawlModel(dict(enumerate(crawl)), {}).odds(999, other) < 0


def test_a_wide_topic_that_fills_the_crawl_takes_in_no_page_that_its_ontology_rules_out():
    crawl = pages(SPORT, [3] * 100) + pages(FILM, [3] * 100, seed=1) + pages(FOOD, [-5] * 50)
    model = CrawlModel(dict(enumerate(crawl)), {})
    doubtful, ruled_out = pages(SPORT + FILM, [-1.5, -5], seed=2, words=words(SPORT, 0))
    assert model.odds(999, doubtful) > 0 > model.odds(999, ruled_out)


def test_a_lone_relevant_page_stays_among_many_that_are_not():
    assert judged(pages(SPORT, [2.5]) + pages(FOOD, [-4] * 300))[0] > 0


def test_a_few_pages_are_judged_almost_each_by_itself():
    crawl = pages(SPORT, [3] * 9 + [-0.5])
    assert judged(crawl) == pytest.approx([page.odds for page in crawl], abs=0.3)
    assert judged([]).size == 0


@given(st.lists(st.floats(-12, 12), min_size=1, max_size=40), st.randoms())
def test_the_pull_is_bounded_and_heeds_no_order(odds, random):
    crawl = pages(SPORT, odds) + pages(FOOD, odds[::-1], seed=1)
    order = random.sample(range(len(crawl)), len(crawl))
    result = judged(crawl)
    assert judged([crawl[row] for row in order]) == pytest.approx(result[order], abs=0.01)
    assert all(-5.001 < new - page.odds < 6.001 for new, page in zip(result, crawl, strict=True))


def test_vetoes_and_verdicts_by_example_stand():
    held = pages(SPORT, [-1], seed=2, veto=True) + pages(SPORT, [-1], seed=3, is_final=True)
    assert judged(held + MIXED)[:2].tolist() == [-1, -1]
    marked = judged(held + pages(SPORT, [-1] * 5, is_final=True), dict.fromkeys(range(2, 7), True))
    assert marked[0] == -1 and marked[1] > 0


def test_names_that_relevant_pages_share_speak_for_a_page():
    team = {"name:Harbour Rovers": 0.5}
    crawl = [page._replace(signs=team) if row < 15 else page for row, page in enumerate(MIXED)]
    crawl = crawl + pages(SPORT, [-4] * 40, seed=4)
    (page,), model = pages(FILM, [0], seed=2), CrawlModel(dict(enumerate(crawl)), {})
    assert model.odds(999, page._replace(signs=team)) > model.odds(999, page) + 0.8
    similar, signs = model.influences(0, crawl[0], 3)
    assert signs[0][0] in team and signs[0][1] > 0
    assert len(similar) == 3 and 0 not in similar


def test_a_page_is_weighed_in_the_genre_of_its_own_site():
    odd_one = {"entry_odds": -3, "is_entry": True, "is_final": True}
    wiki = pages(FILM, [0] * 20, site="wiki", is_entry=True)
    crawl = pages(SPORT, [2], **odd_one) + pages(SPORT, [2], site="wiki", **odd_one) + MIXED + wiki
    assert judged(crawl)[:2].tolist() == [2, -3]


def test_marks_overturn_the_pages_like_them_and_leave_the_rest():
    crawl = pages(FILM, [2] * 20, seed=2) + MIXED
    before, after = judged(crawl) > 0, judged(crawl, {0: False, 1: False, 2: False, 20: True}) > 0
    assert before[:60].all() and not after[:20].any()
    assert (before[20:] == after[20:]).all()


def test_a_lone_mark_is_taken_for_an_exception():
    for row, mark in ((0, False), (50, True)):
        assert ((judged(MIXED, {row: mark}) > 0) == (judged(MIXED) > 0)).all()


def test_themes_part_the_topic_from_a_neighbour_that_embeds_alike():
    doubtful = pages(SPORT, [0.5] * 3, seed=2)
    crawl = [doubtful[0]._replace(words=words(FOOD, 0)), *doubtful[1:], *MIXED]
    assert (judged([page._replace(words=b"") for page in crawl])[:3] > 0).all()
    assert (judged(crawl)[:3] > 0).tolist() == [False, True, True]
    assert CrawlModel(dict(enumerate(MIXED)), {}).odds(999, crawl[0]) < 0


def test_the_few_relevant_pages_of_the_main_language_stay_beside_many_of_another():
    rare = pages(SPORT, [1] * 3, seed=2)
    foreign = pages(SPORT, [3] * 100, words=words(SPORT, 0, "es"))
    rare = [page._replace(words=words(FOOD, seed)) for seed, page in enumerate(rare)]
    assert (judged(rare + foreign + pages(FOOD, [-4] * 300, seed=1))[:3] > 0).all()


def test_themes_are_of_the_main_language_and_of_enough_pages():
    texts = [page.words for page in MIXED] + [words(FILM, seed, "es") for seed in range(60)]
    themes = Themes(texts)
    assert themes.of(texts[0]) == pytest.approx(themes.of_pages[0], abs=1e-4)
    sport = themes.of(words(SPORT, 0))
    assert themes.of_pages[:40].mean(axis=0) @ sport > 0.6 > themes.of_pages[40] @ sport
    assert not themes.of_pages[len(MIXED) :].any() and not themes.of(texts[-1]).any()
    assert not Themes(texts[: MIN_PAGES - 1]).of_pages.any()


@pytest.mark.parametrize("text", ["", "the and of", "word", "one same text again", "流行性感冒"])
def test_pages_with_next_to_no_words_have_themes_that_are_numbers(text):
    themes = Themes([pack_words(text, "en")] * MIN_PAGES + [b""])
    assert np.isfinite(themes.of_pages).all() and not themes.of(b"").any()


def test_the_pages_to_mark_are_doubtful_and_of_different_kinds():
    crawl = pages(FILM, [0] * 20, seed=2) + pages(FOOD, [0] * 15) + pages(SPORT, [9] * 40)
    doubts = {row: 0.25 if row < 35 else 0.001 for row in range(1, len(crawl))}
    first, second = CrawlModel(dict(enumerate(crawl)), {}).most_instructive(doubts, 2)
    assert 0 < first < 20 <= second < 35


@given(st.floats(-1e6, 1e6), st.floats(0, 100))
def test_a_score_rises_with_the_odds_from_0_to_1(odds, more):
    assert 0 <= to_score(odds) <= to_score(odds + more) <= 1
    assert to_score(abs(odds)) >= RELEVANT
