"""Finding out why a page got its score, or why a URL wasn't fetched."""

from typing import TYPE_CHECKING

from semcrawl.curate.explain.explanation import Explanation, explain_url
from semcrawl.curate.explain.history import Step

if TYPE_CHECKING:  # only a URL that was fetched needs the analysis, which is slow to load
    from semcrawl.curate.explain.judgement import Judgement, Quote

__all__ = ["Explanation", "Judgement", "Quote", "Step", "explain_url", "min_relevant_score"]


def min_relevant_score() -> float:
    from semcrawl.topic.scoring.odds import RELEVANT

    return RELEVANT
