"""What listings lead to, by series and by each site's templates. All of it is counts of outcomes.

A listing's rate is the relevant pages found through it for each page spent, itself included. That
compares directly with the chance that an ordinary link leads to a relevant page.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from semcrawl.records import LinkRole
from semcrawl.storage.lead import Lead, LinkEvidence
from semcrawl.web.urls import host_of, origin_of

_MENU, _PLAIN, _TAG, _ENTRY = map(int, list(LinkRole)[:4])  # plain numbers are quicker
# Before a site has shown otherwise: the chance that a link in this role leads to a listing,
_LISTING_CHANCE = {_MENU: 0.4, _PLAIN: 0.0, _TAG: 0.6, _ENTRY: 0.0}
# and the share of that listing's entries that are relevant. Hopeful, so that some are tried.
_SHARE = {_MENU: 0.6, _PLAIN: 0.3, _TAG: 0.5, _ENTRY: 0.5}
_MIN_SITES = 10  # whose first links in a role say how hopeful to be on the next site
_MIN_CHANCE = 0.02  # of a listing or of waste, for that to count
_TRUST_IN_WORDS, _USUAL_WORDS = 0.7, 0.5
# The pages that name a tag as their own are a sample of its entries.
_TRUST_IN_MEMBERS, _USUAL_MEMBER = 2.0, 0.75
# Of a series that is named for the topic, the editors have judged every entry. This much of its
# share holds even for one whose headline says otherwise.
_TRUST_IN_EDITORS = 0.7
_SYNONYM = 7  # standard deviations towards the topic
_IMAGINED_PAGES = 3  # of a template, none of them wasted
_USUAL_ENTRIES = 8  # not met before, on one page
_IMAGINED_LISTINGS = 4  # that a template is taken to have led to, at those figures
_IMAGINED_ENTRIES = 3  # of a series, at the share that its own text suggests
_MEMORY = 0.75  # of a series' counts, from one of its pages to the next
_WORTH_RANKING = 0.2  # a gain in log-odds
_OPEN_PAGES = 3  # of a series, whose links are ranked again when its yield rises
_MAX_OFFERED = 50  # entries of one page that its rate is reckoned from
_NUMBER = re.compile(r"\d+")

_TemplateKey = tuple[str, int | str]  # an origin, with a block or a URL's shape


@dataclass(slots=True)
class _Template:
    """What the links of one block of a site, or with URLs of one shape, have led to."""

    pages: int = 0
    wasted: int = 0  # missing, empty or repeated
    listings: int = 0
    new_entries: int = 0
    shares: float = 0.0  # of the series that its listings began, summed


class _Prospect(NamedTuple):
    """What a link promises by its role and templates alone."""

    listing: float  # the chance that it leads to one
    waste: float  # the chance that it leads to nothing
    share: float  # the log-odds that an entry of that listing is relevant
    efficiency: float  # the entries' part of the pages spent on it
    host: float  # what its host adds to its log-odds

    def worth(self, seen: LinkEvidence, role: int, odds: float, words: float) -> float:
        listing, waste, share, efficiency, host = self
        share += _TRUST_IN_WORDS * (words - _USUAL_WORDS)
        if role == _TAG:
            share += _TRUST_IN_MEMBERS * (seen.parent_scores / (seen.parents or 1) - _USUAL_MEMBER)
        onward = listing * chance(share) * efficiency
        return log_odds((1 - waste) * (onward + (1 - listing) * chance(odds + host))) - host


class _OpenPage(NamedTuple):
    new_entries: int
    ranked: dict[int, float]  # those entries' log-odds, less that of the series' share


@dataclass(slots=True)
class _Series:
    templates: tuple[_Template, ...]  # that led to its first page
    guess: float  # at its share, from its own text
    trust: float  # in its editors
    share: float = 0.0  # of its entries that are relevant
    entries: float = 0.0  # that were fetched
    reward: float = 0.0
    latest: dict[int, _OpenPage] = field(default_factory=dict)  # by id
    ranked_at: float = 0.0  # the log-odds of its share then

    def rate(self) -> float:
        """Of its next page, taken to be like the latest: only the best entries are worth a fetch.

        Since it comes from the entries' own ranks, the better ones are read before the next page.
        """
        base, chances = log_odds(self.share), []
        for count, ranked in self.latest.values():
            chances += [chance(base + odds) for odds in ranked.values()]
            chances += [self.share] * (min(count, _MAX_OFFERED) - len(ranked))
        sums = accumulate(sorted(chances, reverse=True))
        spent = enumerate(sums, len(self.latest) + 1)
        return max((found / pages for pages, found in spent), default=0.0)

    def estimate_share(self) -> None:
        share = (self.reward + _IMAGINED_ENTRIES * self.guess) / (self.entries + _IMAGINED_ENTRIES)
        for template in self.templates:
            template.shares += share - self.share
        self.share = share


class Yields:
    def __init__(self) -> None:
        self._series: dict[int, _Series] = {}
        self._templates: dict[_TemplateKey, _Template] = defaultdict(_Template)
        self._origins: set[str] = set()  # that have had a listing, or a wasted page
        self._outdated: set[int] = set()
        self._listing_chance = dict(_LISTING_CHANCE)
        self._tried_sites: dict[int, set[str]] = defaultdict(set)  # by role
        self._first_listings: Counter[int] = Counter()

    def add_listing(self, lead: Lead, score: float, new_entries: int) -> None:
        """`score` is that of the listing's own text."""
        guess = 0.2 + 0.6 * score
        self._origins.add(origin_of(lead.url))
        if (series := self._series.get(lead.series)) is None:
            series = _Series(self._count(lead), guess, _TRUST_IN_EDITORS * _is_named(lead.evidence))
            self._series[lead.series] = series
            self._count_site(lead, is_listing=True)
            for template in series.templates:
                template.listings += 1
                template.new_entries += new_entries
        series.guess += (1 - _MEMORY) * (guess - series.guess)
        series.entries *= _MEMORY
        series.reward *= _MEMORY
        series.latest[lead.id] = _OpenPage(new_entries, {})
        if len(series.latest) > _OPEN_PAGES:
            del series.latest[next(iter(series.latest))]
        series.estimate_share()
        series.ranked_at = log_odds(series.share)

    def add_page(self, lead: Lead, reward: float | None) -> None:
        """Anything but a listing. A page that was wasted has no reward."""
        for template in self._count(lead):
            template.wasted += reward is None
        self._count_site(lead, is_listing=False)
        if reward is None:
            self._origins.add(origin_of(lead.url))
        for series in self._listing(lead.evidence):
            series.entries += 1
            series.reward += reward or 0
            series.estimate_share()
            if (odds := log_odds(series.share)) > series.ranked_at + _WORTH_RANKING:
                self._outdated.update(series.latest)
                series.ranked_at = odds

    def take_outdated(self) -> list[int]:
        """The listings whose links have gained since they were ranked."""
        outdated, self._outdated = sorted(self._outdated), set()
        return outdated

    def share(self, seen: LinkEvidence) -> float | None:
        """Of relevant pages in the better of the series that list a lead; None if none does."""
        return max((series.share for series in self._listing(seen)), default=None)

    def worths(
        self,
        leads: Sequence[Lead],
        odds: Sequence[float],
        words: Sequence[float],
        of_host: Callable[[str], float],
    ) -> list[float]:
        """A link is worth its target, or else what its target leads to.

        `odds` are the targets', of which `words` come from the links' own words. Both they and the
        answers are without the host's part, which the frontier adds.
        """
        worths, listing_chance, origins = list(odds), self._listing_chance, self._origins
        prospects: dict[tuple[int, str, int, str], _Prospect | None] = {}  # many links share each
        for place, lead in enumerate(leads):
            seen = lead.evidence
            role, origin = _role(seen), origin_of(lead.url)
            if not (listing_chance[role] or origin in origins):
                continue
            if seen.first_series:
                worths[place] = self._as_entry(lead, worths[place])
            if (kind := (role, origin, seen.block, _shape(lead.url))) not in prospects:
                prospects[kind] = self._prospect(*kind, of_host)
            if prospect := prospects[kind]:
                worths[place] = prospect.worth(seen, role, worths[place], words[place])
        for place, lead in enumerate(leads if self._series else ()):
            if series := self._series.get(lead.evidence.continues):
                worths[place] = log_odds(series.rate())
        return worths

    def _as_entry(self, lead: Lead, odds: float) -> float:
        """Its odds given the editors' choice, which its series then note."""
        listed = self._listing(lead.evidence)
        if least := max((series.trust * series.share for series in listed), default=0):
            odds = log_odds(least + (1 - least) * chance(odds))
        for series in listed:
            page = series.latest.get(lead.via or 0)
            if page and (lead.id in page.ranked or len(page.ranked) < _MAX_OFFERED):
                page.ranked[lead.id] = odds - log_odds(series.share)
        return odds

    def _prospect(
        self, role: int, origin: str, block: int, shape: str, of_host: Callable[[str], float]
    ) -> _Prospect | None:
        """None for the usual link, which leads to an ordinary page. The shape has the last word."""
        listing, waste = self._listing_chance[role], 0.0
        found = (self._templates.get((origin, block)), self._templates.get((origin, shape)))
        for template in filter(None, found):
            listing = (template.listings + listing) / (template.pages + 1)
            waste = (template.wasted + _IMAGINED_PAGES * waste) / (template.pages + _IMAGINED_PAGES)
        if listing + waste < _MIN_CHANCE:
            return None
        share, entries = _SHARE[role], float(_USUAL_ENTRIES)
        for template in filter(None, found):
            tried = template.listings + _IMAGINED_LISTINGS
            share = (template.shares + _IMAGINED_LISTINGS * share) / tried
            entries = (template.new_entries + entries) / (template.listings + 1)
        host = of_host(host_of(origin))
        return _Prospect(listing, waste, log_odds(share), entries / (entries + 1), host)

    def _listing(self, seen: LinkEvidence) -> list[_Series]:
        """The first and the latest series to list a lead."""
        keys = {seen.first_series, seen.last_series}
        return [self._series[key] for key in keys if key in self._series]

    def _count(self, lead: Lead) -> tuple[_Template, ...]:
        origin, ways = origin_of(lead.url), (lead.evidence.block, _shape(lead.url))
        templates = tuple(self._templates[origin, way] for way in ways)
        for template in templates:
            template.pages += 1
        return templates

    def _count_site(self, lead: Lead, is_listing: bool) -> None:
        """Else a crawl of a thousand sites would try every one's menu, however often in vain."""
        role, origin = _role(lead.evidence), origin_of(lead.url)
        if _LISTING_CHANCE[role] and origin not in (sites := self._tried_sites[role]):
            sites.add(origin)
            self._first_listings[role] += is_listing
            if len(sites) >= _MIN_SITES:
                listings = self._first_listings[role] + _MIN_SITES * _LISTING_CHANCE[role]
                share = listings / (len(sites) + _MIN_SITES)
                self._listing_chance[role] = min(_LISTING_CHANCE[role], share)


def _role(seen: LinkEvidence) -> int:
    return _PLAIN if not seen.block else seen.role if seen.role < _ENTRY else _ENTRY


def _is_named(seen: LinkEvidence) -> float:
    """From 0 to 1: whether the links to a listing name a concept, or the topic in other words."""
    by_meaning = chance(2 * (seen.similarities / (seen.parents or 1) - _SYNONYM))
    return min(1, max(2 * seen.best_anchor_match, 2 * seen.target_match, by_meaning))


def log_odds(share: float) -> float:
    share = 1e-4 if share < 1e-4 else 1 - 1e-4 if share > 1 - 1e-4 else share
    return math.log(share / (1 - share))


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds if odds > -30 else 30))


def _shape(url: str) -> str:
    """The first folder and the depth: /tag/malaria/ and /tag/cholera have one shape."""
    address, _, query = url.partition("?")
    shape = _shape_of_folder(address.rstrip("/").rpartition("/")[0])
    return f"{shape} {query.partition('=')[0][:20]}" if query else shape


@lru_cache(50_000)
def _shape_of_folder(url: str) -> str:
    folders = url.split("/")[3:]
    return f"{_NUMBER.sub('0', folders[0]) if folders else ''} {len(folders)}"
