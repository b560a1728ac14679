"""The crawlers that learn from the link graph which pages lead to the topic."""

from typing import Annotated

from semcrawl.strategies.base import Strategy
from semcrawl.strategies.choices import Allowed
from semcrawl.strategies.combination import PageJudge, combine
from semcrawl.strategies.judges import ClassifierJudge
from semcrawl.strategies.published.layers import ContextGraphRanker, MarkovRanker, OrdinalRanker
from semcrawl.strategies.published.navigation import NavigationalRanker

_Layers = Annotated[int, Allowed("from 1 to 10", lambda count: 1 <= count <= 10)]
_Clusters = Annotated[int, Allowed("from 1 to 100", lambda count: 1 <= count <= 100)]


def focus(layers: _Layers = 3, discard: bool = False) -> Strategy:
    """Ordinal regression on a page's link distance from the topic (Babaria)."""
    return combine(PageJudge(), OrdinalRanker(layers, discard))


def context_graph(layers: _Layers = 4) -> Strategy:
    """A queue for each layer of back-links, chosen by naive Bayes (Diligenti)."""
    return combine(PageJudge(), ContextGraphRanker(layers))


def navigational_rank(warm_up: int = 20) -> Strategy:
    """Credit flows back from relevant pages, then on to new links (Feng)."""
    return combine(ClassifierJudge("multinomial-nb"), NavigationalRanker(warm_up))


def hmm(layers: _Layers = 3, clusters: _Clusters = 6) -> Strategy:
    """A hidden Markov model of the kinds of page on the way to the topic (Liu)."""
    return combine(PageJudge(), MarkovRanker(layers, clusters))
