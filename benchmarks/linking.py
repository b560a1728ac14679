"""Concept linking on four corpora, and how well its confidence is calibrated.

    python benchmarks/linking.py [dev] [--fit] [--only gsc ncbi cell anatomy]

Tune on dev only: for NCBI, that is every fourth abstract. `--fit` prints the weights for
topic/linking/confidence.py, and the calibration of weights fitted without each corpus.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from judges import BENCH, SHARED

from semcrawl.records import Document
from semcrawl.topic.annotation import DocumentAnnotator
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.topic.linking.confidence import ConfidenceModel, MatchSigns, NameSigns
from semcrawl.topic.linking.mentions import MentionFinder
from semcrawl.topic.topic import Topic

sys.path.append(str(BENCH))
from linkbench import agree, overlap

CORPORA = {
    "gsc": ("gsc-plus-{}", "topics/hp.obo", ["HP:0000118"]),
    "ncbi": ("ncbi-disease", "topics/doid-2016.obo", ["DOID:4"]),
    "cell": ("craft-cl-{}", "gold/craft-cl.obo", []),
    "anatomy": ("craft-uberon-{}", "gold/craft-uberon.obo", []),
}
MARKS_NESTED = {"gsc"}
BINS = [0, 0.5, 0.7, 0.8, 0.9, 1.01]


class Example(NamedTuple):
    corpus: str
    wording: tuple[str, int]
    signs: tuple[float, ...]
    is_right: bool


def documents(corpus: str, part: str) -> list[dict]:
    lines = (BENCH / "gold" / f"{CORPORA[corpus][0].format(part)}.jsonl").read_text().splitlines()
    return list(map(json.loads, lines[::4] if (corpus, part) == ("ncbi", "dev") else lines))


def verdict(mention: dict, gold: list[dict]) -> bool | None:
    """As linkbench.py judges. A gold mention that is found leaves the list."""
    if hits := [each for each in gold if agree(each, mention)]:
        gold.remove(hits[0])
        return True
    return None if any(overlap(each, mention) for each in gold if not each["concepts"]) else False


def measure(corpus: str, topic: Topic, part: str) -> None:
    annotator, judged, missed = DocumentAnnotator(topic), [], 0
    for document in documents(corpus, part):
        gold = list(document["mentions"])
        read = annotator.annotate(Document(text=document["text"], media_type="text/plain"))
        judged += [(m.confidence, verdict(m._asdict(), gold)) for m in read.mentions]
        missed += sum(bool(each["concepts"]) for each in gold)
    chances, right = np.array([each for each in judged if each[1] is not None]).T
    found, wanted = right.sum(), right.sum() + missed
    print(
        f"{corpus}: precision {right.mean():.3f} recall {found / wanted:.3f} "
        f"F1 {2 * found / (len(right) + wanted):.3f}; {calibration(chances, right)}"
    )


def calibration(chances: np.ndarray, right: np.ndarray) -> str:
    places = np.digitize(chances, BINS)
    bins = [places == place for place in np.unique(places)]
    error = sum(abs((chances - right)[each].sum()) for each in bins) / len(right)
    shown = (f"{chances[b].mean():.2f}: {right[b].mean():.2f} of {b.sum()}" for b in bins)
    return f"calibration error {error:.3f} ({', '.join(shown)})"


def examples(corpus: str, topic: Topic, part: str) -> Iterator[Example]:
    """Each match in the right sense, whether or not it is sure enough for a mention."""
    assess = ConfidenceModel.assess
    for document in documents(corpus, part):
        text, signs = document["text"], {}
        finder = MentionFinder(text, topic.english, topic.nodes, topic.vectors)

        def noted(model, match, term, tokens=finder.tokens, signs=signs):
            place = tokens.starts[match.first], tokens.ends[match.last], term.node
            signs[place] = sum(model.signs(match, term), ())
            return assess(model, match, term)

        with patch.object(ConfidenceModel, "assess", noted):
            candidates = finder.candidates([])
        for each in candidates:
            can_be_judged = not each.is_nested or corpus in MARKS_NESTED and not each.objection
            mention = {**each._asdict(), "concept": topic.nodes[each.node].iri}
            is_right = verdict(mention, list(document["mentions"]))
            if each[:3] in signs and can_be_judged and is_right is not None:
                wording = text[each.start : each.end].lower(), each.node
                yield Example(corpus, wording, signs[each[:3]], is_right)


def fitted(known: list[Example]) -> np.ndarray:
    """Each corpus counts the same, and a wording's repeats count less and less."""
    from sklearn.linear_model import LogisticRegression

    repeats = Counter((each.corpus, each.wording) for each in known)
    weights = np.array([repeats[each.corpus, each.wording] ** -0.6 for each in known])
    corpora = np.array([each.corpus for each in known])
    for corpus in set(corpora):
        weights[corpora == corpus] *= 300 / weights[corpora == corpus].sum()
    model = LogisticRegression(C=2, fit_intercept=False, max_iter=500)
    return model.fit([e.signs for e in known], [e.is_right for e in known], weights).coef_[0]


def fit(topics: dict[str, Topic], part: str) -> None:
    known = [each for corpus in topics for each in examples(corpus, topics[corpus], "dev")]
    weights, split = fitted(known).round(2).tolist(), len(NameSigns._fields)
    print(f"NAME_WEIGHTS = NameSigns{tuple(weights[:split])}")
    print(f"MATCH_WEIGHTS = {MatchSigns.__name__}{tuple(weights[split:])}")
    for corpus, topic in topics.items():
        others = fitted([each for each in known if each.corpus != corpus])
        unseen = list(examples(corpus, topic, part))
        chances = 1 / (1 + np.exp(-np.array([each.signs for each in unseen]) @ others))
        print(f"without {corpus}: {calibration(chances, np.array([e.is_right for e in unseen]))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", nargs="?", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    topics = {
        corpus: prepare_topic(SHARED / "ontologies" / CORPORA[corpus][1], CORPORA[corpus][2]).load()
        for corpus in args.only
    }
    if args.fit:
        fit(topics, args.part)
    else:
        for corpus, topic in topics.items():
            measure(corpus, topic, args.part)


if __name__ == "__main__":
    main()
