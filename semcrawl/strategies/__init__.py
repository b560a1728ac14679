"""Page judges, link rankers, tunnelling rules, and their named combinations.

The names here are for packages that add a strategy: see docs/reference/strategies.md.
"""

from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.combination import LinkRanker, PageJudge, Tunnel, TunnelRule, combine
from semcrawl.strategies.view import SeenPage

__all__ = [
    "Lead",
    "LinkRanker",
    "PageJudge",
    "SeenPage",
    "Strategy",
    "Tunnel",
    "TunnelRule",
    "combine",
]
