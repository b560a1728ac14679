"""What a report finds."""

import random
from collections import Counter

import pytest

from semcrawl.api.reporting import report, versions
from semcrawl.errors import InputError
from semcrawl.report.edits import MAX_COMPARED, edits_between, word_by_word
from semcrawl.report.model import Edit
from semcrawl.report.trends import MAX_PERIODS, concept_trends, timeline
from tests.graph.crawls import SITE
from tests.report.conftest import DAY, NOW


def paths(pages):
    return sorted(page.url.removeprefix(SITE) for page in pages)


def test_pages_are_new_changed_or_gone(folder):
    found = report(folder, "2d")
    assert [paths(each) for each in (found.new, found.changed, found.gone)] == [
        ["new"],
        ["count", "drifted"],
        ["gone"],
    ]
    count, drifted = sorted(found.changed, key=lambda page: page.url)
    before = "There are 12 cases of dengue. It is a quiet year."
    assert count.edits == (Edit(before, "There are 31 cases of dengue. It is in Brazil now."),)
    assert (count.concepts_added, count.concepts_removed, count.relevant) == (("Brazil",), (), True)
    assert (drifted.concepts_removed, drifted.relevant) == (("influenza",), False)
    assert round((count.noticed - count.first_seen).total_seconds()) == 6.5 * DAY
    assert found.pages_before == 4
    assert [(c.label, c.trend, c.pages) for c in found.concepts] == [("Brazil", "first", 1)]


def test_facts_are_new_gone_or_repeated(folder):
    assert [(f.status, f.subject, f.object, f.urls) for f in report(folder, "2d").facts] == [
        ("new", "asthma", "influenza", (SITE + "new",)),
        ("gone", "dengue", "asthma", (SITE + "gone",)),
        ("repeated", "influenza", "asthma", (SITE + "new",)),
    ]


def test_the_time_decides_what_is_news(folder):
    assert not report(folder, "1h")
    whole = report(folder)  # no run is recorded
    assert whole.since is None and not whole.changed
    assert (paths(whole.new), paths(whole.gone)) == (["count", "new", "same"], ["gone"])


def test_what_only_the_crawl_has_changed_is_no_news(watched):
    watched.fetch("joined", "Joined", "On flu.", 7, relevant=False)
    watched.fetch("joined", "Joined", "On flu.", 7)
    watched.fetch("reworded", "Reworded", "On asthma.", 7)
    watched.fetch("reworded", "Reworded", "On asthma, as a new reader has it.", 7)
    watched.fetch("a-long-address", "Twin", "On dengue.", 7)
    watched.fetch("short", "Twin", "On dengue.", 1)
    for text, days_ago in [("On Brazil.", 7), ("On nothing.", 1), ("On Brazil.", 0.5)]:
        watched.fetch("reverted", "Reverted", text, days_ago)
    found = report(watched.folder, "2d")
    assert (bool(found), found.concepts, found.pages_before) == (False, (), 4)


def test_a_page_that_comes_back_is_new_but_its_concepts_are_not(watched):
    watched.fetch("back", "Back", "On flu.", 9)
    watched.vanish("back", 5)
    watched.fetch("back", "Back", "On flu.", 1)
    found = report(watched.folder, "2d")
    assert (paths(found.new), found.gone, found.concepts) == (["back"], (), ())


def test_a_page_keeps_each_version(watched):
    for text, days_ago in [("One.", 9), ("One.", 8), ("One. Two.", 7), ("Two.", 6)]:
        watched.fetch("page", "Page", text, days_ago)
    watched.vanish("page", 5)
    found = versions(watched.folder, SITE + "page")
    assert [(v.text, v.edits) for v in found] == [
        ("One.", ()),
        ("One. Two.", (Edit("", "Two."),)),
        ("Two.", (Edit("One.", ""),)),
    ]
    times = [found[0].first_seen, *(version.replaced for version in found)]
    assert [round((NOW - time.timestamp()) / DAY) for time in times] == [9, 7, 6, 5]
    with pytest.raises(InputError, match="never held a page"):
        versions(watched.folder, SITE + "other")


def test_a_concept_rises_by_its_share_and_not_by_chance():
    now = Counter(surge=6, steady=5, fluke=1, slight=2, fresh=1, back=1, unlisted=9)
    before = Counter(surge=5, steady=50, fluke=1, slight=12)
    labels = {name: name for name in now if name != "unlisted"}
    found = concept_trends(now, before, (10, 100), {"back"}, labels)
    assert [(each.label, each.trend) for each in found] == [("fresh", "first"), ("surge", "rising")]


@pytest.mark.parametrize("days", [0, 3, 20, 200, 3000])
def test_the_timeline_holds_every_new_page(days):
    chance = random.Random(days)
    seen, since = [NOW - chance.uniform(0, 2 * days) * DAY for _ in range(99)], NOW - days * DAY
    periods = timeline(seen, since, NOW)
    assert 2 <= len(periods) <= MAX_PERIODS
    assert sum(period.new for period in periods) == sum(at >= since for at in seen)


def test_edits_account_for_every_word_that_came_or_went():
    chance = random.Random(1)
    for size in [*range(40), MAX_COMPARED + 1]:
        old, new = (
            [f"S {n} {chance.randrange(2)}." for n in range(size) if chance.random() < 0.9]
            for _ in range(2)
        )
        words = Counter(" ".join(old).split())
        for edit in edits_between(" ".join(old), "\n".join(new)):
            for _, removed, added in word_by_word(edit):
                words.subtract(removed.split())
                words.update(added.split())
        assert words == Counter(" ".join(new).split())
