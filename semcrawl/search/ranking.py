"""Scores the pages that match a query, and says where each one matched."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from semcrawl.search.terms import Query, SearchTerm
from semcrawl.storage.indexes.search import PageWording, SearchIndex
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.pages import PageReader

_TITLE_WEIGHT = 5.0
# Against 1 for any number of mentions, and 1 for being the page's only main concept:
_WORDS_WEIGHT = 0.5
_OTHER_FORM_WEIGHT = 0.8
_CONCEPT_IN_TITLE_WEIGHT = 0.5
_SUBCLASS_WEIGHT = 0.7
_PAGE_SCORE_WEIGHT = 0.2
_ENOUGH_MENTIONS = 2  # give half the credit that any number can
_SNIPPET_WORDS = 32
_AROUND_A_MENTION = 110  # characters
_MAX_SHOWN_CONCEPTS = 5


@dataclass(frozen=True)
class Hit:
    page: int
    url: str
    title: str
    score: float  # the page's own, for the topic
    relevant: bool
    concepts: tuple[str, ...]  # labels of the concepts by which it was found
    snippet: tuple[str, ...]  # plain text and matches in turn


class PageRanking:
    def __init__(self, index: SearchIndex, query: Query) -> None:
        self._index = index
        self._concepts, self._reader = ConceptReader(index.db), PageReader(index.db)
        self._wordings: dict[int, list[PageWording]] = defaultdict(list)
        self._subjects: dict[int, list[str]] = defaultdict(list)
        self._phrases: list[str] = []
        self._by_group = [_summed(map(self._term_scores, group)) for group in query.groups]
        matching = set.intersection(*map(set, self._by_group)) if query.groups else set()
        for term in query.excluded:  # what they add to the wordings is on no page that stays
            matching -= self._term_scores(term).keys()
        self._pages = {page.id: page for page in self._reader.by_ids(matching) if not page.reason}
        self.found = set(self._pages)

    def best_first(self, pages: Iterable[int]) -> list[int]:
        return sorted(pages, key=lambda page: (-self._score(page), page))

    def hit(self, page_id: int) -> Hit:
        page = self._pages[page_id]
        wordings = sorted(self._wordings[page_id], key=lambda wording: -wording.mentions)
        found_by = [*(wording.concept for wording in wordings), *self._subjects[page_id]]
        iris = list(dict.fromkeys(found_by))[:_MAX_SHOWN_CONCEPTS]
        labels = tuple(each.label for each in map(self._concepts.by_iri, iris) if each)
        parts = self._index.snippet(page_id, self._phrases, _SNIPPET_WORDS)
        if len(parts) < 2 and found_by:
            text = self._reader.text(page_id)
            parts = _around(wordings[0], text) if wordings else [_opening(text)]
        snippet = tuple(re.sub(r"\s+", " ", part) for part in parts)
        return Hit(page_id, page.url, page.title, page.score, bool(page.relevant), labels, snippet)

    def _score(self, page: int) -> float:
        by_terms = sum(scores[page] for scores in self._by_group)
        return by_terms + _PAGE_SCORE_WEIGHT * self._pages[page].score

    def _term_scores(self, term: SearchTerm) -> dict[int, float]:
        return _summed([self._word_scores(term), self._concept_scores(term)])

    def _word_scores(self, term: SearchTerm) -> dict[int, float]:
        """BM25, scaled to the best page's, so that it can be added to the concepts' score.

        Each form is scaled by itself, or the rarest would count most.
        """
        scores: dict[int, float] = {}
        for phrase in self._index.phrases(term.forms()):
            self._phrases.append(phrase)
            ranks = self._index.bm25(phrase, _TITLE_WEIGHT)
            is_as_typed = phrase.lower().split() == term.text.lower().split()
            scale = _WORDS_WEIGHT * (1 if is_as_typed else _OTHER_FORM_WEIGHT) / max(ranks.values())
            for page, rank in ranks.items():
                scores[page] = max(scale * rank, scores.get(page, 0))
        return scores

    def _concept_scores(self, term: SearchTerm) -> dict[int, float]:
        if not term.concepts:
            return {}
        below = self._concepts.branch(term.concepts)
        weights = dict.fromkeys(below, _SUBCLASS_WEIGHT) | dict.fromkeys(term.concepts, 1.0)
        mentions: dict[int, float] = defaultdict(float)
        titled = set()
        for wording in self._index.wordings(below):
            self._wordings[wording.page].append(wording)
            mentions[wording.page] += wording.mentions * weights[wording.concept]
            if wording.in_title:
                titled.add(wording.page)
        scores = {
            page: count / (count + _ENOUGH_MENTIONS) + _CONCEPT_IN_TITLE_WEIGHT * (page in titled)
            for page, count in mentions.items()
        }
        for about in self._concepts.shares(below):
            # A page that is like the examples of a folder is about it, and never mentions it.
            self._subjects[about.page].append(about.concept)
            scores[about.page] = scores.get(about.page, 0) + about.share * weights[about.concept]
        return scores


def _summed(parts: Iterable[dict[int, float]]) -> dict[int, float]:
    total: dict[int, float] = {}
    for scores in parts:
        total |= {page: total.get(page, 0) + score for page, score in scores.items()}
    return total


def _opening(text: str) -> str:
    body = text.partition("\n")[2][: 4 * _AROUND_A_MENTION]
    return textwrap.shorten(body, 2 * _AROUND_A_MENTION, placeholder="…")


def _around(wording: PageWording, text: str) -> list[str]:
    before, after = text[: wording.start].rpartition("\n")[2], text[wording.end :]
    if len(before) > _AROUND_A_MENTION:
        before = "…" + before[-_AROUND_A_MENTION:].partition(" ")[2]
    if len(after) > _AROUND_A_MENTION:
        after = after[:_AROUND_A_MENTION].rpartition(" ")[0] + "…"
    return [before, text[wording.start : wording.end], after]
