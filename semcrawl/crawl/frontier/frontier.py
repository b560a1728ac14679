"""Every URL that the crawl knows, what became of it, and which to fetch next."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence

from semcrawl.crawl.frontier.queues import HostQueues
from semcrawl.crawl.frontier.ranking import MAX_RANKED_AT_ONCE, RankedQueue
from semcrawl.crawl.scope import Scope
from semcrawl.records import Link, Reason, VerdictChange
from semcrawl.storage.lead import Lead, Outcome, Parent
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.schema import State
from semcrawl.storage.writer.queue import FIRST
from semcrawl.storage.writer.urls import KnownUrl
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.strategies.base import NEVER, LinkScorer
from semcrawl.strategies.view import SeenPage
from semcrawl.web.urls import host_of, origin_of

UNJUDGED_SCORE = 0.3  # as a parent: of a sitemap, or a page that is empty without JavaScript

_REVIVABLE = (Reason.TOO_DEEP, Reason.TUNNEL_TOO_LONG)
_PROMISING = 0.25  # a page that scores this much doesn't lengthen a tunnel
_NOTICEABLE = 0.15  # a change of a page's score that is passed on to its links
_WORTH_RELEARNING = 0.01  # the mean change of all the scores
_STALE = 0.3  # a fall in priority after which another lead may be the best
_OUTDATED = 0.6  # such a fall, with the demotions used up, shows that the whole order is old
_GROWTH = 1.05  # of the crawl, before that leads to ranking everything again
_MAX_DEMOTIONS = 1000  # for one choice
_DEMOTIONS_EARNED = 2  # by each choice from a long queue, where a small drift makes millions stale


def onward_distance(distance: int, score: float, is_relevant: bool) -> int:
    """The tunnel's length at a page's links, given its length at the page."""
    if is_relevant:
        return 0
    return distance + 1 if score < _PROMISING else max(1, distance)


def distance_from_listing(lead: Lead, score: float) -> int:
    """A whole series is one page of a tunnel at most. Trap budgets end one that yields nothing."""
    return (
        lead.distance if lead.evidence.continues else onward_distance(lead.distance, score, False)
    )


class Frontier(RankedQueue):
    def __init__(
        self, writer: CrawlWriter, queues: HostQueues, scope: Scope, scorer: LinkScorer
    ) -> None:
        super().__init__(writer, queues, scorer)
        self.scope, self._demotions_left = scope, _MAX_DEMOTIONS
        self._pages, self._ranked_in_turn = PageReader(writer.db), -1
        self._outdated_at = 0
        self.unreplayed: set[int] = set()  # while rescoring: pages whose turn is yet to come

    @property
    def spent(self) -> int:
        """Pages of the budget."""
        return self._table.spent

    def outcomes(self) -> Iterator[Outcome]:
        return self._table.outcomes()

    def count_unlisted(self, urls: Collection[str]) -> int:
        """How many of these are neither fetched nor an entry of a listing so far."""
        met = self._table.by_url(urls).values()
        waiting = (one for one in met if _is_open(one) or one.id in self.unreplayed)
        return len(urls) - len(met) + sum(not one.lead.evidence.first_series for one in waiting)

    def add_seeds(self, urls: Sequence[str]) -> None:
        met = self._table.by_url(urls)
        new = [self._table.new(url, 0, 0, None) for url in dict.fromkeys(urls) if url not in met]
        self.enqueue(self._admit(new), FIRST)
        waiting = [one for one in met.values() if one.state in (State.QUEUED, State.SKIPPED)]
        self._shorten(list(met.values()), 0, 0)
        self._table.make_seeds(known.id for known in waiting)
        self.requeue([known.lead for known in waiting], FIRST)

    def add_document(self, url: str) -> Lead:
        """One of the user's own, which is recorded and never queued."""
        if known := self._table.by_url([url]).get(url):
            return known.lead
        self._admit([lead := self._table.new(url, 0, 0, None)])
        return lead

    def add_feed(self, url: str, source: Lead) -> None:
        if not self._table.by_url([url]):
            feed = self._table.new(url, source.depth, 0, source.id)._replace(is_feed=True)
            self.enqueue(self._admit([feed]))

    def add_links(
        self,
        source: Lead,
        parent: Parent,
        links: Sequence[Link],
        distance: int,
        counted: Collection[int] = (),
    ) -> list[int]:
        """Note what a page says of its links' targets, and return the targets' ids.

        The links to the ids in `counted` are in their targets' evidence already.
        """
        by_url, depth = {link.url: link for link in links}, source.depth + 1
        met = self._table.by_url(by_url)
        new: list[Lead] = []
        credited: dict[int, tuple[KnownUrl, Link]] = {}
        settled: list[KnownUrl] = []
        for url, link in by_url.items():
            if (known := met.get(url)) is None:
                lead = self._table.new(url, depth, distance, source.id)
                new.append(_credited(lead, link, parent, depth, distance))
                continue
            is_new_link = known.id not in counted
            if known.state == State.REDIRECTED:
                known = self._table.redirect_chain(known.id)[-1]
            if is_new_link and (_is_open(known) or known.id in self.unreplayed):
                credited[known.id] = known, link
            else:
                settled.append(known)
        waiting = self._credit(list(credited.values()), parent, depth, distance)
        self._rank(waiting, self._admit(new, [by_url[lead.url].text for lead in new]))
        self._shorten(settled, depth, distance)
        return [*(known.id for known in met.values()), *(lead.id for lead in new)]

    def add_redirect(self, source_id: int, url: str, priority: float) -> int:
        """The target takes the source's place, unless it is dealt with already. Returns its id."""
        source = self.lead(source_id)
        known, hops = self._table.by_url([url]).get(url), source.hops + 1
        if known is None:
            heir = self._table.new(url, source.depth, source.distance, source.via or source.id)
            heir = source._replace(id=heir.id, url=url, via=heir.via, attempts=0, hops=hops)
            self.settle(source, State.REDIRECTED, same_as=heir.id)
            self.enqueue(self._admit([heir]), priority)
            return heir.id
        # A site may send us round to set a cookie, so a circle is followed until hops run out.
        chain = self._table.redirect_chain(known.id)
        self.settle(source, State.REDIRECTED, same_as=known.id)
        if _is_open(known) or any(each.id == source.id for each in chain):
            depth, distance = min(known.depth, source.depth), min(known.distance, source.distance)
            target = known.lead._replace(depth=depth, distance=distance, hops=hops)
            self._table.save([target])
            self.requeue([target], priority)
        else:
            self._shorten([known], source.depth, source.distance)
        return known.id

    def next_lead(
        self, least: float = -math.inf, wanted: int = 1, budget: float = 0
    ) -> tuple[Lead, float] | None:
        """The best lead whose host is ready, and its priority. It stays queued until taken.

        `wanted` is how many may be asked for before the next page comes in.
        """
        budget_left = budget - self.spent if self.scorer.lets_overtake else 0
        while chosen := self.queues.choose(self.scorer.patience, least, budget_left):
            url_id, priority = chosen
            if priority >= FIRST:
                return self.lead(url_id), priority
            if self._ranked_in_turn != self.queues.turns:  # so a request goes out between parts
                self._ranked_in_turn = self.queues.turns
                if self._rank_what_is_owed():
                    continue
            lead, fresh = self._fresh(url_id, wanted)
            if fresh < NEVER / 2:
                self.settle(lead, State.SKIPPED, Reason.TUNNEL_TOO_LONG)
            elif fresh <= priority - _STALE and self._demotions_left:
                self._demotions_left -= 1
                self.queues.rerank([self._row(lead, fresh)])
            elif fresh <= priority - _OUTDATED and self.spent > _GROWTH * self._outdated_at:
                self._outdated_at = self.spent
                self.rank_all()
            else:
                is_long = self.queues.size > MAX_RANKED_AT_ONCE
                earned = _DEMOTIONS_EARNED if is_long else _MAX_DEMOTIONS
                self._demotions_left = min(_MAX_DEMOTIONS, self._demotions_left + earned)
                if self.scorer.takes_batches:
                    self.enqueue(self._queued(self.scorer.batch(lead)), FIRST)
                return lead, priority
        return None

    def learn(self, outcome: Outcome) -> None:
        self.scorer.take(outcome)
        self.rank_host(host_of(outcome.lead.url))
        if outdated := list(self.scorer.take_outdated()):
            linked = self._table.linked_from(outdated)
            self._rank([known.lead for known in linked if known.state == State.QUEUED], ())

    def reweigh(self, changes: Sequence[VerdictChange]) -> None:
        """Pages have been judged again, which tells on their links and on what was learned."""
        for change in changes:
            if change.is_flip or abs(change.score - change.old_score) > _NOTICEABLE:
                self._reweigh_links(change)
        moved = sum(abs(change.score - change.old_score) for change in changes)
        if self.scorer.learns and moved > _WORTH_RELEARNING * self.spent:
            self.scorer.relearn(self.outcomes(), self.spent)
            for host in self.queues.host_names():
                self.rank_host(host)
            self.rank_all()

    def _reweigh_links(self, change: VerdictChange) -> None:
        page, linked = self.lead(change.id), self._table.linked_from([change.id])
        self._table.save(
            lead._replace(
                evidence=lead.evidence.with_parent_changed(change.old_score, change.score)
            )
            for lead in (known.lead for known in linked if _is_open(known))
        )
        self._shorten(
            linked, page.depth + 1, onward_distance(page.distance, change.score, change.relevant)
        )
        if change.relevant:
            self.count_hit(page)

    def match_again(self, links: Sequence[Link], outdated: Collection[str]) -> None:
        """These links are counted already, and were read again for an edited ontology."""
        by_url, changed = {link.url: link for link in links}, []
        for url, known in self._table.by_url(by_url).items():
            evidence = known.lead.evidence.with_matches(by_url[url], url in outdated)
            if _is_open(known) and evidence != known.lead.evidence:
                changed.append(known.lead._replace(evidence=evidence))
        self._table.save(changed)
        self._rank(self._queued(lead.id for lead in changed), ())

    def count_hit(self, lead: Lead) -> None:
        """The series that led to this relevant page is no trap."""
        if lead.evidence.first_series:
            self.traps.renew(self.lead(lead.evidence.first_series))

    def show(self, page: SeenPage) -> None:
        """Let a strategy that reads pages have this one."""
        if self.scorer.read(page):
            self.rank_all()
        else:
            self.enqueue(self._queued(link.target for link in page.links))

    def lead(self, url_id: int) -> Lead:
        return self._table.by_id(url_id).lead

    def settle(
        self,
        lead: Lead,
        state: State,
        reason: Reason | None = None,
        detail: str | None = None,
        *,
        counted: bool = False,
        same_as: int | None = None,
    ) -> None:
        self._table.settle(lead, state, reason, detail, same_as, counted)
        self._gathered.pop(lead.id, None)
        self.queues.remove(lead.id, origin_of(lead.url))

    def retry(self, lead: Lead, *, attempts: int = 0, hops: int = 0) -> None:
        """Leave the lead queued, and add to its counts."""
        self._table.add_tries(lead.id, attempts, hops)
        self.queues.put_back(lead.id, origin_of(lead.url))

    def requeue(self, leads: Sequence[Lead], priority: float | None = None) -> None:
        self._table.reopen([lead.id for lead in leads])
        self.enqueue([lead._replace(attempts=0) for lead in leads], priority)

    def revive(self, leads: Sequence[Lead]) -> None:
        """Queue those of these skipped leads that nothing rules out any longer."""
        if allowed := [lead for lead in leads if not self.scope.refusal(lead)]:
            self.requeue(allowed)

    def _queued(self, ids: Iterable[int]) -> list[Lead]:
        found = self._table.by_ids(sorted(set(ids)))
        return [known.lead for known in found if known.state == State.QUEUED]

    def _admit(self, leads: Sequence[Lead], anchors: Sequence[str] = ()) -> list[Lead]:
        """Record new leads, and return those that may be queued."""
        if not leads:
            return []
        hosts = [self.queues.host_id(origin_of(lead.url)) for lead in leads]
        reasons = [self.scope.refusal(lead) for lead in leads]
        self._table.insert(zip(leads, hosts, anchors or [""] * len(leads), reasons, strict=True))
        self._table.save_vectors(leads)
        return [lead for lead, reason in zip(leads, reasons, strict=True) if not reason]

    def _credit(
        self, targets: Sequence[tuple[KnownUrl, Link]], parent: Parent, depth: int, distance: int
    ) -> list[Lead]:
        """Add each link to its target's evidence, and return the targets that are queued."""
        leads = [_credited(known.lead, link, parent, depth, distance) for known, link in targets]
        pairs = [(known, lead) for (known, _), lead in zip(targets, leads, strict=True)]
        self._table.save(leads)
        self._table.save_vectors(lead for known, lead in pairs if not known.has_vector)
        self.revive([lead for known, lead in pairs if known.state == State.SKIPPED])
        return [lead for known, lead in pairs if known.state == State.QUEUED]

    def _shorten(self, targets: Sequence[KnownUrl], depth: int, distance: int) -> None:
        """Pass a shorter way on through the pages held, so order doesn't decide what is in reach.

        Nearly every link shortens some depth, so those are passed on only when they are limited.
        """
        steps = [(targets, depth, distance)]
        for reached, depth, distance in steps:
            for known in reached:
                is_shallower = depth < known.depth and self.scope.limits_depth
                if (is_shallower or distance < known.distance) and (
                    lead := self._table.shorten(known.id, depth, distance)
                ):
                    steps += self._steps_from(known, lead)

    def _steps_from(self, known: KnownUrl, lead: Lead) -> list[tuple[Sequence[KnownUrl], int, int]]:
        if known.reason in _REVIVABLE:
            self.revive([lead])
        elif known.state == State.REDIRECTED and known.same_as:
            return [([self._table.by_id(known.same_as)], lead.depth, lead.distance)]
        elif known.state == State.ANSWERED and known.id not in self.unreplayed:
            onward = self._onward(known, lead)
            if self.scope.limits_depth or onward < self._onward(known, known.lead):
                return [(self._table.linked_from([lead.id]), lead.depth + 1, onward)]
        return []

    def _onward(self, known: KnownUrl, lead: Lead) -> int:
        """The tunnel's length at the links of a stored page."""
        page = self._pages.by_id(lead.id) if known.reason in (None, Reason.LISTING) else None
        if page and known.reason:
            return distance_from_listing(lead, page.score)
        return onward_distance(
            lead.distance, *((page.score, page.relevant) if page else (0, False))
        )


def _is_open(known: KnownUrl) -> bool:
    return known.state == State.QUEUED or known.reason in _REVIVABLE


def _credited(lead: Lead, link: Link, parent: Parent, depth: int, distance: int) -> Lead:
    values = (
        lead.id,
        lead.url,
        depth if depth < lead.depth else lead.depth,
        distance if distance < lead.distance else lead.distance,
        *lead[4:8],
        lead.evidence.plus(link, parent),
        lead.vector or link.vector,
    )
    return tuple.__new__(Lead, values)
