"""Link scorers that know nothing of the topic."""

from collections.abc import Sequence

from semcrawl.strategies.base import LinkScorer
from semcrawl.strategies.evidence import Lead


class BreadthFirst(LinkScorer):
    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        return [-lead.depth - lead.id / 1e10 for lead in leads]
