"""How right facts are, and whether their confidence tells; or with --fit, its weights.

    python benchmarks/facts.py [--work DIR] [--unlabelled] [--fit]

docs/development/extraction.md has the method and the results.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fact_sets import HEALTH, LabelledText, Triple, bc5cdr_dev, wiki_pages, written_cases
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from semcrawl.facts.candidates import FactCandidate, find_candidates
from semcrawl.facts.confidence import MIN_CONFIDENCE, WEIGHTS, confidence
from semcrawl.facts.schema import RelationSchema

SAMPLE = 100
HELD_OUT = "wiki, held out"
BC5CDR_WEIGHT = 0.25  # or its 4,000 pairs would drown the rest
ROUNDS = 5
BANDS = [(0, 0.6), (0.6, 0.8), (0.8, 1.01)]


class Pair(NamedTuple):
    """All the passages of one text that may state one fact."""

    text: LabelledText
    triple: Triple
    candidates: list[FactCandidate]

    @property
    def is_right(self) -> bool:
        return self.triple in self.text.right

    @property
    def is_labelled(self) -> bool:
        return self.text.wrong is None or self.is_right or self.triple in self.text.wrong

    def best(self, weights: dict[str, float]) -> FactCandidate:
        return max(self.candidates, key=lambda each: confidence(each.signs, weights))

    def found(self, weights: dict[str, float]) -> float:
        """Its confidence, or 0 if `FactFinder` would leave it out."""
        stated = [each for each in self.candidates if "stated" in each.signs]
        sure = max(confidence(each.signs, weights) for each in stated or self.candidates)
        return sure if stated or sure >= MIN_CONFIDENCE else 0


def pairs_of(text: LabelledText) -> list[Pair]:
    by_triple = defaultdict(list)
    for each in find_candidates(
        RelationSchema(text.relations, text.lineage), text.text, text.mentions
    ):
        if not each.denied:
            by_triple[each.triple].append(each)
    return [Pair(text, *each) for each in by_triple.items()]


def fit(pairs: Sequence[Pair]) -> dict[str, float]:
    """A label is of a pair, so each round learns from the passage that the last one liked best."""
    pairs = [pair for pair in pairs if pair.is_labelled and pair.text.corpus != HELD_OUT]
    names = sorted({name for pair in pairs for each in pair.candidates for name in each.signs})
    counts = [BC5CDR_WEIGHT if pair.text.corpus == "BC5CDR" else 1 for pair in pairs]
    weights = {"stated": 2, "together": 1, "distance": -0.2}
    for _ in range(ROUNDS):
        best = [pair.best(weights).signs for pair in pairs]
        signs = np.array([[each.get(name, 0) for name in names] for each in best], float)
        model = LogisticRegression(fit_intercept=False, max_iter=500)
        model.fit(signs, [pair.is_right for pair in pairs], counts)
        weights = dict(zip(names, model.coef_[0].round(2).tolist(), strict=True))
    return dict(sorted(weights.items(), key=lambda each: -each[1]))


def report(name: str, found: Sequence[tuple[float, bool]], wanted: int | None) -> None:
    """`found` has each fact's confidence, and whether it is right."""
    sures, verdicts = zip(*found, strict=True)
    right, cells = sum(verdicts), [name, str(len(found)), f"{sum(verdicts) / len(found):.2f}"]
    cells += (
        [f"{right / wanted:.2f}", f"{2 * right / (len(found) + wanted):.3f}"]
        if wanted
        else ["", ""]
    )
    cells.append(f"{roc_auc_score(verdicts, sures):.2f}" if len(set(verdicts)) > 1 else "")
    for low, high in BANDS:
        band = [verdict for sure, verdict in found if low <= sure < high]
        cells.append(f"{sum(band)} of {len(band)}")
    print(f"| {' | '.join(cells)} |")


def judged(pairs: Sequence[Pair], weights: dict[str, float]) -> list[tuple[float, bool]]:
    return [(sure, pair.is_right) for pair in pairs if (sure := pair.found(weights))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--work", type=Path, help="keep the crawl here, and use it again")
    parser.add_argument("--unlabelled", action="store_true", help="show what needs a label")
    parser.add_argument("--fit", action="store_true", help="print the weights")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        texts = [*bc5cdr_dev(), *written_cases(), *wiki_pages(Path(args.work or scratch))]
    pairs = [pair for text in texts for pair in pairs_of(text)]
    weights = fit(pairs) if args.fit else WEIGHTS
    if args.fit:
        print("WEIGHTS =", weights)
    print("| texts | facts | precision | recall | F1 | AUC | under 0.6 | to 0.8 | from 0.8 |")
    print("|---" * 9 + "|")
    for corpus in dict.fromkeys(text.corpus for text in texts if text.wrong is None):
        own = [pair for pair in pairs if pair.text.corpus == corpus]
        wanted = sum(len(text.right) for text in texts if text.corpus == corpus)
        if corpus == "BC5CDR":
            report("BC5CDR dev, fitted on", judged(own, weights), wanted)
        report(corpus, judged(own, fit([p for p in pairs if p.text.corpus != corpus])), wanted)

    crawled = [pair for pair in pairs if pair.text.wrong is not None and pair.found(weights)]
    held_out = [pair for pair in crawled if pair.text.corpus == HELD_OUT]
    held_out.sort(key=lambda pair: blake2b(repr((pair.text.name, pair.triple)).encode()).digest())
    if labelled := [pair for pair in held_out[:SAMPLE] if pair.is_labelled]:
        report(HELD_OUT, judged(labelled, weights), None)
    print(f"The crawl gives {len(crawled)} facts. {len(labelled)} of the sample have a label.")
    for pair in held_out[:SAMPLE] if args.unlabelled else ():
        if not pair.is_labelled:
            start, end, *_ = pair.best(weights)
            key = ",".join([pair.text.name, *pair.triple]).replace(HEALTH, "")
            print(key, repr(pair.text.text[start:end]), sep="\n    ")


if __name__ == "__main__":
    main()
