"""What the rest of the crawl, and the user's marks, add to a page's own score."""

from dataclasses import dataclass

from semcrawl.crawl.verdicts import train
from semcrawl.storage.database import Database
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.verdicts import VerdictReader
from semcrawl.topic.scoring.odds import to_score

_MOST = 3  # pages, and signs
_MIN_SIGN_WEIGHT = 0.005  # of a chance
_SIGN_WORDS = {
    "name": 'it names "{}"',
    "filed": 'it is filed under "{}"',
    "branch": 'its mentions gather under "{}"',
}


@dataclass(frozen=True)
class SimilarPage:
    url: str
    title: str
    score: float


@dataclass(frozen=True)
class LearnedSign:
    meaning: str
    is_for: bool  # whether the crawl's other pages that have it tend to be relevant


@dataclass(frozen=True)
class InCrawl:
    own_score: float
    score: float
    shifts: dict[str, float]  # of the log-odds, by name
    similar_pages: list[SimilarPage]
    signs: list[LearnedSign]


def place_in_crawl(db: Database, url_id: int) -> InCrawl | None:
    """None for a page that was analysed before evidence was kept."""
    if (evidence := VerdictReader(db).evidence(url_id)) is None:
        return None
    model = train(db)
    shifts = model.shifts(url_id, evidence)
    similar, signs = model.influences(url_id, evidence, _MOST) if shifts.peers else ([], [])
    pages = filter(None, map(PageReader(db).by_id, similar))
    return InCrawl(
        to_score(evidence.odds),
        to_score(evidence.odds + sum(shifts)),
        shifts._asdict(),
        [SimilarPage(page.url, page.title, page.score) for page in pages],
        [
            LearnedSign(_SIGN_WORDS[kind].format(name), weight > 0)
            for sign, weight in signs
            if abs(weight) >= _MIN_SIGN_WEIGHT
            for kind, _, name in [sign.partition(":")]
        ],
    )
