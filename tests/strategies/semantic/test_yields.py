"""What the default strategy learns of listings, series and each site's templates."""

from itertools import count

from semcrawl.records import LinkRole, Reason
from semcrawl.storage.lead import Lead, LinkEvidence, Outcome
from semcrawl.strategies.semantic.scorer import SemanticScorer

ids = count(1)
MENU, TAGS, LIST = 11, 12, 13  # blocks


def lead(path, role=LinkRole.PLAIN, block=LIST, site="a.test", **evidence):
    seen = LinkEvidence(1, 0.5, 0.5, in_main_text=1, role=role, block=block, **evidence)
    return Lead(next(ids), f"http://{site}{path}", 1, 0, 1, 0, 0, False, seen, b"")


def entry(series):
    where = {"first_series": series.id, "last_series": series.id}
    return lead(f"/story/{next(ids)}", LinkRole.ENTRY, **where)


def next_page(series):
    return lead(f"/page/{next(ids)}", LinkRole.PAGINATION, continues=series.id)


def page_of(listing, scores, series=None):
    """The outcomes of a listing and of its entries."""
    entries = [Outcome(entry(series or listing), score) for score in scores]
    return [Outcome(listing, 0.3, Reason.LISTING, len(scores)), *entries]


def taught(*outcomes):
    scorer = SemanticScorer()
    for outcome in outcomes:
        scorer.take(outcome)
    return scorer


def test_a_series_entries_and_next_page_inherit_its_yield():
    good, bad = lead("/c/good", LinkRole.MENU, MENU), lead("/c/bad", LinkRole.MENU, MENU)
    scorer = taught(*page_of(good, [0.9] * 6), *page_of(bad, [0.01] * 6))
    of_good = scorer.priorities([entry(good), next_page(good)])
    assert min(of_good) > max(scorer.priorities([entry(bad), next_page(bad), lead("/other")]))


def test_a_series_gives_way_when_its_yield_falls():
    series, untried = lead("/c/one", LinkRole.MENU, MENU), lead("/t/x", LinkRole.TAG, TAGS)
    scorer = taught(*page_of(series, [0.9] * 8))
    onward, other = scorer.priorities([next_page(series), untried])
    assert onward > other
    for _ in range(5):
        for outcome in page_of(next_page(series), [0.01] * 8, series):
            scorer.take(outcome)
    onward, other = scorer.priorities([next_page(series), untried])
    assert onward < other


def test_a_template_whose_listings_add_nothing_falls_on_its_own_site_only():
    authors = [lead(f"/author/{name}", LinkRole.TAG, TAGS) for name in "abc"]
    scorer = taught(*(Outcome(author, 0.3, Reason.LISTING, 0) for author in authors))
    here, there = (lead("/author/d", LinkRole.TAG, TAGS, site) for site in ("a.test", "b.test"))
    assert scorer.priorities([here])[0] < scorer.priorities([there])[0] - 0.5
    assert scorer.priorities([there]) == SemanticScorer().priorities([there])


def test_a_template_that_leads_to_missing_pages_falls():
    scorer = taught(*(Outcome(lead(f"/print/{n}", block=7), 0, Reason.NOT_FOUND) for n in range(9)))
    broken, sound = scorer.priorities([lead("/print/x", block=7), lead("/story/x")])
    assert broken < sound - 1


def test_changed_verdicts_leave_what_the_right_ones_would_have_taught():
    series = lead("/c/one", LinkRole.MENU, MENU)
    right = page_of(series, [0.9] * 6)
    scorer = taught(right[0], *(outcome._replace(score=0.02) for outcome in right[1:]))
    probes = [entry(series), next_page(series)]
    scorer.relearn(right, len(right))
    assert scorer.priorities(probes) == taught(*right).priorities(probes)


def test_a_resume_recalls_the_yields():
    series = lead("/c/one", LinkRole.MENU, MENU)
    outcomes, resumed = page_of(series, [0.9, 0.1, 0.9]), SemanticScorer()
    scorer, probes = taught(*outcomes), [entry(series), next_page(series)]
    resumed.restore(scorer.state())
    for outcome in outcomes:
        resumed.retake(outcome)
    assert resumed.priorities(probes) == scorer.priorities(probes)


def test_menus_that_led_to_no_listing_on_many_sites_are_tried_less_on_the_next():
    def worth_after(sites, reason):
        links = (lead("/about", LinkRole.MENU, MENU, f"{site}.test") for site in range(sites))
        yields = taught(*(Outcome(link, 0.3, reason) for link in links)).yields
        return yields.worths([lead("/news", LinkRole.MENU, MENU)], [-4], [0], lambda host: 0)[0]

    assert worth_after(3, None) == worth_after(0, None) == worth_after(50, Reason.LISTING)
    assert worth_after(50, None) < worth_after(0, None) - 1
