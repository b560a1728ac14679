"""InfoSpiders (Menczer and Belew): a population of agents that learn, breed and die."""

import math
import random
import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

from semcrawl.storage.lead import Lead
from semcrawl.strategies.combination import LinkRanker
from semcrawl.strategies.published.leaves import Leaves
from semcrawl.strategies.terms import Vector
from semcrawl.strategies.view import SeenPage

_FIRST_ENERGY = 1.0
_BREEDING_ENERGY = 2.0
_COST = 0.25  # of a page, which yields up to 1
_FULL_RELEVANCE = 0.15  # a cosine that yields all of it
_MAX_AGENTS = 20
_LEARNING_RATE = 0.2
_DISCOUNT = 0.5
_FIRST_WEIGHT = 0.5  # of the topic's heaviest keyword
_MUTATION = 0.25  # the most by which a weight changes, as a share
_PAGE_SHARE = 0.3  # of a link's worth; the rest is the net's estimate
_GREED = 50  # β


@dataclass(eq=False)
class _Agent:
    energy: float = _FIRST_ENERGY
    # Its net, where that differs from the first weights. A word that isn't the topic's is
    # an input only for the agents that have it here.
    weights: dict[str, float] = field(default_factory=dict)


class _Sighting(NamedTuple):
    agent: _Agent
    inputs: dict[str, float]
    worth: float


class Spiders(LinkRanker):
    """A link belongs to the agent that rated it best, which is then the one to visit it."""

    def __init__(self) -> None:
        self.agents: list[_Agent] = []
        self._sightings: dict[int, _Sighting] = {}
        self._random = random.Random(0)
        self._keywords: Vector = {}
        self._first_weights: Vector = {}

    def read(self, page: SeenPage) -> bool:
        self._follow_keywords()
        reward = min(1.0, self.memory.relevance[page.id] / _FULL_RELEVANCE)
        names = [name for name in (page.id, *page.aliases) if name in self._sightings]
        followed = self._sightings[names[0]] if names else None
        agent = followed.agent if followed and followed.agent.energy > 0 else self._recruit()
        agent.energy += reward - _COST
        heir = self._breed(agent, page) if agent.energy >= _BREEDING_ENERGY else agent
        best = self._survey(page, (agent, heir), reward)
        if followed and page.is_judged:
            self._learn(agent, followed.inputs, (reward + _DISCOUNT * best) / (1 + _DISCOUNT))
        if agent.energy <= 0:
            self.agents.remove(agent)  # the frontier notices as each of its links comes up
        return False

    def priority(self, lead: Lead) -> float:
        if (sighting := self._sightings.get(lead.id)) is None:
            return -1.0
        # The greatest after Gumbel noise is a draw with odds of exp(β × worth).
        chance = (zlib.crc32(lead.id.to_bytes(8)) * 2654435761 % 2**32 + 0.5) / 2**32
        noise = -math.log(-math.log(chance)) / _GREED
        return sighting.worth + noise - (sighting.agent.energy <= 0)

    def _follow_keywords(self) -> None:
        if (keywords := self.memory.keywords) is not self._keywords:
            scale = _FIRST_WEIGHT**2 / max(keywords.values(), default=1)
            self._first_weights = {term: (scale * one) ** 0.5 for term, one in keywords.items()}
            self._keywords = keywords

    def _recruit(self) -> _Agent:
        """For a page that no living agent chose, such as a seed."""
        if len(self.agents) >= _MAX_AGENTS:
            return max(self.agents, key=lambda agent: agent.energy)
        self.agents.append(_Agent())
        return self.agents[-1]

    def _breed(self, parent: _Agent, page: SeenPage) -> _Agent:
        """The child's weights are mutated, and it takes the page's weightiest word as a keyword."""
        parent.energy /= 2
        if len(self.agents) >= _MAX_AGENTS:
            return parent
        weights = {
            term: weight * (1 + self._random.uniform(-_MUTATION, _MUTATION))
            for term, weight in parent.weights.items()
        }
        words = self.memory.vector(page.id)
        if new := [term for term in words if term not in weights and term not in self._keywords]:
            weights[max(new, key=words.__getitem__)] = _FIRST_WEIGHT
        self.agents.append(_Agent(parent.energy, weights))
        return self.agents[-1]

    def _survey(self, page: SeenPage, agents: tuple[_Agent, _Agent], reward: float) -> float:
        """Let parent and child share out the page's new links, and give the best estimate."""
        leaves, best = Leaves(page), 0.0
        added = agents[0].weights.keys() | agents[1].weights.keys()
        for number, link in enumerate(page.links):
            if link.target in self.memory.pages:
                continue
            inputs: dict[str, float] = {}
            for term, offset in leaves.near(link):
                if term in self._keywords or term in added:
                    inputs[term] = inputs.get(term, 0.0) + 1 / (1 + abs(offset)) ** 2
            turn = agents if number % 2 else agents[::-1]  # a tie goes to each in turn
            estimates = {agent: self._estimate(agent, inputs) for agent in turn}
            agent = max(estimates, key=estimates.__getitem__)
            best = max(best, estimates[agent])
            worth = _PAGE_SHARE * reward + (1 - _PAGE_SHARE) * estimates[agent]
            held = self._sightings.get(link.target)
            if held is None or held.agent.energy <= 0 or (agent.energy > 0 and worth > held.worth):
                self._sightings[link.target] = _Sighting(agent, inputs, worth)
        return best

    def _weight(self, agent: _Agent, term: str) -> float:
        return agent.weights.get(term, self._first_weights.get(term, 0.0))

    def _estimate(self, agent: _Agent, inputs: Vector) -> float:
        return math.tanh(sum(self._weight(agent, term) * size for term, size in inputs.items()))

    def _learn(self, agent: _Agent, inputs: Vector, target: float) -> None:
        error = target - self._estimate(agent, inputs)
        for term, size in inputs.items():
            if term in self._keywords or term in agent.weights:
                step = _LEARNING_RATE * error * min(1.0, size)
                agent.weights[term] = self._weight(agent, term) + step
