"""Analyses the stored pages again for an edited ontology, with no network."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.outcomes import Outcomes
from semcrawl.errors import AnalysisError
from semcrawl.records import Document, Page, Reason
from semcrawl.storage.schema import State
from semcrawl.storage.store import Store, read_response
from semcrawl.workers.interface import Workers

_UNREACHED = 1000


class Rescored(NamedTuple):
    pages: int
    entered: list[str]  # URLs that became relevant
    left: list[str]


def rescore(outcomes: Outcomes, pool: Workers) -> Rescored:
    """Replay the crawl in its order, so that the links' evidence and the model are made anew.

    Nothing is committed here: an interruption leaves the crawl as it was.
    """
    store, frontier, db = outcomes.store, outcomes.frontier, outcomes.store.db
    before = _relevant_urls(store)
    pages = db.execute("SELECT id, fetched_at FROM page ORDER BY position").fetchall()
    listings = [row[0] for row in db.execute("SELECT id FROM url WHERE state = ?", (State.LISTED,))]
    times = dict(pages)
    _forget_links(frontier)
    # A page must gather evidence until its turn comes, as it did when it was only a link.
    frontier.unreplayed = set(times)
    for url_id, page in _analyse(store, pool, [*listings, *times]):
        frontier.unreplayed.discard(url_id)
        lead = frontier.lead(url_id)
        if url_id in times:
            outcomes.take_in(lead, page, store.save_page(url_id, page, times[url_id]))
        else:
            outcomes.take_in_listing(lead, page)
    frontier.revive(frontier.leads("state = ? AND reason = ?", State.SKIPPED, Reason.TRAP))
    frontier.rank_all()
    after = _relevant_urls(store)
    return Rescored(len(pages), sorted(after - before), sorted(before - after))


def _forget_links(frontier: Frontier) -> None:
    """All that depends on the topic: evidence, embeddings, and the lengths of tunnels."""
    frontier.db.execute("DELETE FROM url_vector")
    frontier.db.execute(
        "UPDATE url SET evidence = NULL, "
        "distance = CASE WHEN is_listing THEN distance ELSE min(depth, 1) * ? END",
        (_UNREACHED,),
    )
    frontier.families.forget_pages()


def _relevant_urls(store: Store) -> set[str]:
    query = "SELECT url FROM page JOIN url USING (id) WHERE relevant AND reason IS NULL"
    return {url for (url,) in store.db.execute(query)}


def _analyse(store: Store, pool: Workers, ids: Sequence[int]) -> Iterator[tuple[int, Page]]:
    """In order, a few ahead."""
    pending: deque[tuple[int, str, Future[Page]]] = deque()
    remaining = deque(ids)
    while pending or remaining:
        while remaining and len(pending) < 8 * pool.size:
            response = read_response(store.db, remaining[0])
            pending.append((remaining.popleft(), response.url, pool.submit(response)))
        url_id, url, answer = pending[0]
        try:
            result = answer.result(timeout=0.2)  # on Windows, Ctrl-C can't end an endless wait
        except TimeoutError:
            continue
        except AnalysisError:
            result = Page(url, Document(), flaw=Reason.WORKER_FAILED)
        pending.popleft()
        yield url_id, result
