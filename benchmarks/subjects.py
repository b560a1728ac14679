"""Subjects at five, on FAO's documents with AGROVOC: python benchmarks/subjects.py [--fit].

Every fourth document is for tuning. `--fit` reads only those, and prints the weights for
topic/subjects.py.
"""

import argparse
import json
import lzma
from statistics import mean
from unittest.mock import patch

from judges import BENCH, SHARED

from semcrawl.records import Document
from semcrawl.topic.annotation import DocumentAnnotator
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.topic.subjects import TextSubjects
from semcrawl.topic.topic import Topic


def subjects_of(annotator: DocumentAnnotator, document: dict) -> set[str]:
    read = annotator.annotate(Document(text=document["text"], media_type="text/plain"))
    return {subject.concept for subject in read.subjects}


def measure(topic: Topic, documents: list[dict]) -> None:
    annotator, scores = DocumentAnnotator(topic), []
    for document in documents:
        found, gold = subjects_of(annotator, document), set(document["subjects"])
        scores.append(2 * len(found & gold) / (len(found) + len(gold)))
    others = [score for number, score in enumerate(scores) if number % 4]
    print(f"F1@5 {mean(scores):.3f}: tuning {mean(scores[::4]):.3f}, the others {mean(others):.3f}")


def fit(topic: Topic, documents: list[dict]) -> None:
    from sklearn.linear_model import LogisticRegression

    annotator, signs_of, rows, labels = DocumentAnnotator(topic), TextSubjects.signs, [], []
    for document in documents:

        def noted(subjects, candidates, gold=document["subjects"]):
            signs = signs_of(subjects, candidates)
            rows.extend(each[:-1] for each in signs.values())
            labels.extend(topic.nodes[node].iri in gold for node in signs)
            return signs

        with patch.object(TextSubjects, "signs", noted):
            subjects_of(annotator, document)
    model = LogisticRegression(C=3, max_iter=1000).fit(rows, labels)
    weights = [*model.coef_[0].round(2).tolist(), *model.intercept_.round(2).tolist()]
    print(f"WEIGHTS = SubjectSigns{tuple(weights)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fit", action="store_true")
    with lzma.open(BENCH / "gold" / "fao.jsonl.xz", "rt", encoding="utf-8") as lines:
        documents = list(map(json.loads, lines))
    is_fit = parser.parse_args().fit
    topic = prepare_topic(SHARED / "ontologies" / "gold" / "agrovoc-en.rdf").load()
    if is_fit:
        fit(topic, documents[::4])
    else:
        measure(topic, documents)


if __name__ == "__main__":
    main()
