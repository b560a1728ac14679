"""The verdict's F1 in crawls of every mix and size, without each part, and with weights refitted.

python benchmarks/verdict_cases.py mixes|marks|fit|parts ... [--suites english sections ...]

The tables of one run share their analyses.
"""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import mean

import numpy as np
from sklearn.linear_model import LogisticRegression
from verdict_sets import SUITES, Judged, PageSet, analysed, page_sets

from semcrawl.records import PageEvidence
from semcrawl.topic.scoring.crawl_model import CrawlModel
from semcrawl.topic.scoring.relevance import PROSE, Parts

SET_ASIDE = 20  # of each kind, for marks, as in the reference data's judge
DRAWS = 10  # of marks
MISPLACED = 1.5  # log-odds by which a topic's own scores might all be out
# Relevant and irrelevant pages in each crawl, and how many such crawls share a set's pages.
MIXES = {
    "nearly all": (100, 4, 1),
    "three in four": (99, 33, 1),
    "nearly none": (6, 294, 4),
    "forty pages": (15, 25, 6),
    "ten pages": (4, 6, 24),
}
Pages = Sequence[Judged]
Verdicts = list[tuple[bool, bool]]  # each page's label, and its verdict


@cache
def suite_pages(suite: str, without: str) -> list[tuple[PageSet, Pages]]:
    return [(each, analysed(each, without)) for each in page_sets(suite)]


def own_verdicts(pages: Pages) -> Verdicts:
    return [(page.label, bool(page.evidence and page.evidence.odds >= 0)) for page in pages]


def verdicts(pages: Pages, marks: dict[int, bool] | None = None) -> Verdicts:
    evidence = {row: page.evidence for row, page in enumerate(pages) if page.evidence}
    model = CrawlModel(evidence, marks or {})
    odds = {row: model.odds(row, each) for row, each in evidence.items()}
    return [(page.label, odds.get(row, -1) >= 0) for row, page in enumerate(pages)]


def f1(judged: Verdicts) -> float:
    return 2 * sum(a and b for a, b in judged) / max(1, sum(a + b for a, b in judged))


def mixed(pages: Pages, mix: str, judge: Callable[[Pages], Verdicts]) -> float:
    yes, no, crawls = MIXES[mix]
    kinds = [[page for page in pages if page.label is label] for label in (True, False)]
    draw, judged = random.Random(0).sample, []
    for _ in range(crawls):
        judged += judge(
            draw(kinds[0], min(yes, len(kinds[0]))) + draw(kinds[1], min(no, len(kinds[1])))
        )
    return f1(judged)


def with_marks(pages: Pages, draw: int) -> list[float]:
    """Without and with 20 marks. Draw 0 is that of the reference data's judge."""
    kinds = [[row for row, page in enumerate(pages) if page.label is k] for k in (True, False)]
    if draw:
        kinds = [random.Random(draw).sample(rows, len(rows)) for rows in kinds]
    marks = {row: pages[row].label for rows in kinds for row in rows[:10]}
    counted = [row for rows in kinds for row in rows[SET_ASIDE:]]
    both = verdicts(pages), verdicts(pages, marks)
    return [f1([judged[row] for row in counted]) for judged in both]


def changed(pages: Pages, change: Callable[[PageEvidence], PageEvidence]) -> Pages:
    return [page._replace(evidence=page.evidence and change(page.evidence)) for page in pages]


def misplaced(pages: Pages, by: float) -> Pages:
    return changed(
        pages, lambda e: e._replace(entry_odds=e.entry_odds + by, prose_odds=e.prose_odds + by)
    )


def false_alarms(pages: Pages) -> list[float]:
    """The irrelevant pages' share that is kept: by themselves, and after only relevant ones."""
    seen = {row: page.evidence for row, page in enumerate(pages) if page.label and page.evidence}
    model = CrawlModel(seen, {})
    others = [page.evidence for page in pages if page.evidence and not page.label]
    return [mean(e.odds >= 0 for e in others), mean(model.odds(-1, e) >= 0 for e in others)]


def mixes(suites: Sequence[str]) -> None:
    print("Each cell: by the page alone / in the crawl.")
    print(f"{'':16}", *(f"{name:>13}" for name in ["whole set", *MIXES, "false alarms"]))
    for suite in suites:
        rows = []
        for each, pages in suite_pages(suite, ""):
            row = [f1(own_verdicts(pages)), f1(verdicts(pages))]
            row += [mixed(pages, mix, judge) for mix in MIXES for judge in (own_verdicts, verdicts)]
            rows.append([*row, *false_alarms(pages)])
            _show_pairs(each.name, rows[-1])
        _show_pairs(suite.upper(), np.mean(rows, axis=0).tolist())


def marks(suites: Sequence[str]) -> None:
    print("Each cell: without / with 20 marks.")
    columns = ["judge's draw", f"{DRAWS} others", "worst of them", "scores low", "scores high"]
    print(f"{'':16}", *(f"{name:>13}" for name in columns))
    for suite in suites:
        rows = []
        for each, pages in suite_pages(suite, ""):
            first, *others = (with_marks(pages, draw) for draw in range(DRAWS + 1))
            worst = min(others, key=lambda pair: pair[1] - pair[0])
            low, high = (with_marks(misplaced(pages, by), 0) for by in (-MISPLACED, MISPLACED))
            rows.append([*first, *np.mean(others, axis=0), *worst, *low, *high])
            _show_pairs(each.name, rows[-1])
        _show_pairs(suite.upper(), np.mean(rows, axis=0).tolist())


def parts(suites: Sequence[str]) -> None:
    print("Each cell: by the page alone / in the crawl.")
    print(f"{'without':16}", *(f"{name:>13}" for name in ["nothing", "themes", "tree", "ner"]))
    for suite in suites:
        whole, *lacking = (
            [pages for _, pages in suite_pages(suite, part)] for part in ("", "tree", "ner")
        )
        themeless = [changed(pages, lambda e: e._replace(words=b"")) for pages in whole]
        figures = [
            mean(f1(judge(pages)) for pages in sets)
            for sets in (whole, themeless, *lacking)
            for judge in (own_verdicts, verdicts)
        ]
        _show_pairs(suite, figures)


def fit(suites: Sequence[str]) -> None:
    """The weights of prose. Those that are 0 stay so, and that of filing is set, not fitted."""
    sets = [each for suite in suites for each in suite_pages(suite, "")]
    print("All:", Parts._make(_fitted([pages for _, pages in sets]).round(2).tolist()))
    print(f"{'':16}{'as shipped':>12}{'topic left out':>16}{'site left out':>16}")
    for left_out, pages in sets:
        topics = [other for each, other in sets if each is not left_out]
        sites = [other for each, other in sets if each.web != left_out.web]
        refitted = (list(_reweighed(pages, _fitted(others))) for others in (topics, sites))
        figures = (f"{f1(verdicts(each)):14.3f}" for each in (pages, *refitted))
        print(f"{left_out.name:14}", *figures, flush=True)


def _fitted(sets: Sequence[Pages]) -> np.ndarray:
    free = [i for i, name in enumerate(Parts._fields[:-1]) if PROSE[i] and name != "filing"]
    pages = [p for each in sets for p in each if p.relevance and p.relevance.evidence]
    rows = np.array([page.relevance.parts for page in pages])[:, free]
    spread = rows.std(axis=0)
    model = LogisticRegression(C=0.1).fit(rows / spread, [page.label for page in pages])
    weights = np.array(PROSE, float)
    weights[free], weights[-1] = model.coef_[0] / spread, model.intercept_[0]
    return weights


def _reweighed(pages: Pages, weights: np.ndarray) -> Iterator[Judged]:
    """A page that is held back for its few mentions, or by a veto, stays so."""
    for page in pages:
        if page.evidence and page.relevance:
            held, odds = page.evidence.prose_odds, float(np.dot(page.relevance.parts, weights))
            if held < np.dot(page.relevance.parts, PROSE) - 1e-6 or not page.relevance.evidence:
                odds = min(odds, held)
            page = page._replace(evidence=page.evidence._replace(prose_odds=odds))
        yield page


def _show_pairs(name: str, figures: Sequence[float]) -> None:
    pairs = zip(figures[::2], figures[1::2], strict=True)
    print(f"{name:16}", *(f"  {one:.3f}/{other:.3f}" for one, other in pairs), flush=True)


def main() -> None:
    tables = {
        "mixes": (mixes, SUITES[:3]),
        "marks": (marks, SUITES[:3]),
        "fit": (fit, SUITES[:2]),
        "parts": (parts, SUITES),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=tables)
    parser.add_argument("--suites", nargs="+", choices=SUITES)
    args = parser.parse_args()
    for show, suites in map(tables.__getitem__, args.tables):
        show(args.suites or suites)


if __name__ == "__main__":
    main()
