"""What the link model knows of a lead, and what each thing is believed to be worth at first."""

from math import log, log1p

from semcrawl.storage.lead import Lead
from semcrawl.strategies.semantic.neighbourhood import Neighbourhood
from semcrawl.strategies.semantic.yields import Yields, log_odds

# What each feature adds to the log-odds of a relevant page, before any is fetched.
# docs/development/harvest.md says how they were fitted.
PRIOR = {
    "constant": -4.9,
    "mean_anchor_match": 0.0,
    "best_anchor_match": 0.75,
    "target_match": 1.45,
    "context_match": 0.0,
    "block_match": 0.7,
    "in_main_text": 1.15,
    "position": 0.0,
    "is_capitalised": 0.65,
    "gloss_match": 1.3,
    "likeness": 0.65,
    "nearness": 0.55,
    "best_parent": -0.6,
    "mean_parent": 0.0,
    "relevant_parents": 0.25,
    "irrelevant_parents": -0.35,
    "hub": 1.15,
    "distance": -0.5,
    "directory": 0.5,
    "siblings": 0.45,
    "parent_odds": 0.5,
    "adjacent_likeness": 0.3,
    "words": 0.25,
    "is_entry": 2.5,
    "series": 1.0,
    "is_place": -0.4,
    "commonness": -0.85,
    # These come from the lead's vector.
    "like_topical_links": 1.4,
    "like_any_links": -2.0,
    "like_rewarded_links": 1.8,
}
_MAX_PARENTS = 50  # that count
_USUAL_COMMONNESS = 0.3


def features_of(lead: Lead, around: Neighbourhood, yields: Yields) -> tuple[float, ...]:
    """In the order of PRIOR, less the feedback's. Plain Python: most calls have few leads."""
    seen, distance = lead.evidence, lead.distance
    count, scores, best_parent, hub, main, anchors, best_anchor, target = seen[:8]
    context, block, position, similarities, nearness, is_capitalised, glosses = seen[8:15]
    share = yields.share(seen) if seen.first_series else None
    parents = count or 1
    # A link in every page's menu is no stronger for being on many relevant pages.
    support, doubt = scores * (main + 0.5) / (count + 0.5), count - scores
    return (
        1.0,
        anchors / parents,
        best_anchor,
        target,
        context,
        block,
        1.0 if main > 0 else 0.0,
        position,
        is_capitalised,
        glosses / parents,
        similarities / parents / 3,
        nearness * 2,
        best_parent,
        scores / parents,
        log1p(support if support < _MAX_PARENTS else _MAX_PARENTS),
        log1p(0 if doubt < 0 else doubt if doubt < _MAX_PARENTS else _MAX_PARENTS),
        hub,
        distance / 4 if distance < 4 else 1.0,
        2 * around.directory(lead.url),
        2 * around.siblings(lead.via),
        seen.parent_odds / parents / 3,
        seen.adjacent_similarities / parents / 3,
        log(seen.words if seen.words < 4 else 4) if seen.words else 0.0,
        share is not None,
        0.0 if share is None else log_odds(share),
        seen.places / parents,
        # Away from the topic, general pages are the way to it.
        5 * (seen.commonness - _USUAL_COMMONNESS) * best_parent if seen.commonness else 0.0,
    )
