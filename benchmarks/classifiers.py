"""Cross-validated accuracy and F1 of the page classifiers, on balanced sets from the ten topics.

python benchmarks/classifiers.py [--pages 60] [--seed 0]
"""

import argparse
import random
import runpy
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import mean, stdev
from typing import Any, NamedTuple

from judges import BENCH, topics_of
from scipy.stats import t as student
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import StratifiedKFold

from semcrawl.records import Document, Response
from semcrawl.strategies.classifiers.catalogue import NAMES, make_classifier
from semcrawl.strategies.terms import Bag, bag
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.web.documents.reading import read_document

FOLDS = 5
VARIANTS = {"words": "", "entities": "entities", "concepts": "concepts", "LSI": "lsi=30"}
BAYES = [name for name in NAMES if name.endswith("-nb")]

open_web = runpy.run_path(str(BENCH / "webbench.py"))["open_web"]


class Score(NamedTuple):
    accuracy: float
    f1: float


Scores = dict[str, Score]  # by topic


def readable(db: Any, pages: Sequence[str]) -> Iterator[Document]:
    """Those that a crawl would judge: not the empty ones, say."""
    for page in pages:
        host, _, path = page.partition("/")
        query = "SELECT html FROM page WHERE host = ? AND path = ?"
        (html,) = db.execute(query, (host, f"/{path}")).fetchone()
        headers = (("Content-Type", "text/html; charset=utf-8"),)
        document = read_document(Response(f"http://{page}", 200, headers, html, 0))
        if not (document.flaw or document.redirect):
            yield document


def page_set(topic: dict[str, Any], size: int, seed: int) -> list[Document]:
    """Relevant pages, then as many others of the same web."""
    db, chance = open_web(BENCH / topic["web"]), random.Random(f"{topic['name']} {seed}")
    every = {row[0] for row in db.execute("SELECT host || path FROM page WHERE redirect IS NULL")}
    relevant = {*topic["relevant"], *topic.get("examples", ())}
    wanted, others = (
        chance.sample(sorted(pages), len(pages)) for pages in (every & relevant, every - relevant)
    )
    documents = list(islice(readable(db, wanted), size))
    return [*documents, *islice(readable(db, others), len(documents))]


def main_concepts(analyser: Analyser, document: Document, text: str) -> list[str]:
    study = analyser.study(document, text, analyser.topic.english)
    return [subject.concept for subject in analyser.subjects(study)]


def samples(topic: dict[str, Any], documents: Sequence[Document]) -> dict[str, list[Bag]]:
    """By variant. A page's features come from its text alone, whichever its class."""
    texts = [f"{document.title}\n{document.text}" for document in documents]
    words = list(map(bag, texts))
    features = make_classifier("cosine:entities").features
    found = {"words": words, "LSI": words}
    found["entities"] = [features(*page, ()) for page in zip(words, texts, strict=True)]
    if "ontology" in topic:
        analyser = Analyser(prepare_topic((BENCH / topic["ontology"]).resolve()).load())
        features = make_classifier("cosine:concepts").features
        found["concepts"] = [
            features(own, text, main_concepts(analyser, document, text))
            for own, text, document in zip(words, texts, documents, strict=True)
        ]
    return found


def cross_validate(choice: str, bags: Sequence[Bag], seed: int) -> Score:
    labels = [number < len(bags) / 2 for number in range(len(bags))]
    truth, answers = [], []
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(bags, labels):
        classifier = make_classifier(choice)
        classifier.fit([bags[n] for n in train], [labels[n] for n in train])
        answers += [chance >= 0.5 for chance in classifier.probabilities([bags[n] for n in test])]
        truth += [labels[n] for n in test]
    return Score(100 * accuracy_score(truth, answers), 100 * f1_score(truth, answers))


def summary(scores: Scores) -> str:
    accuracies, f1s = zip(*scores.values(), strict=True)
    return f"{mean(accuracies):.1f} ({stdev(accuracies):.1f}) / {mean(f1s):.1f}"


def gains(one: Scores, other: Scores) -> list[float]:
    return [score.accuracy - other[topic].accuracy for topic, score in one.items()]


def interval(differences: Sequence[float]) -> str:
    """The mean over topics, with its 95% confidence interval."""
    count = len(differences)
    margin = student.ppf(0.975, count - 1) * stdev(differences) / count**0.5
    return f"{mean(differences):+.1f} ± {margin:.1f}"


def table(title: str, heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in (heads, ["---"] * len(heads), *rows):
        print("|", " | ".join(row), "|")


def report(scores: dict[tuple[str, str], Scores]) -> None:
    rows = [[name, *(summary(scores[name, variant]) for variant in VARIANTS)] for name in NAMES]
    table("Accuracy (its standard deviation over topics) / F1", ["Classifier", *VARIANTS], rows)

    added = list(VARIANTS)[1:]
    gained = {
        name: [gains(scores[name, v], scores[name, "words"]) for v in added] for name in NAMES
    }
    gained["mean of all"] = [
        list(map(mean, zip(*column, strict=True))) for column in zip(*gained.values(), strict=True)
    ]
    rows = [[name, *map(interval, columns)] for name, columns in gained.items()]
    table("Accuracy gained over words alone", ["Classifier", *added], rows)

    rows, svm = [], scores["linear-svm", "words"]
    for name in BAYES:
        lead = gains(svm, scores[name, "words"])
        tally = sum(d > 0 for d in lead), lead.count(0), sum(d < 0 for d in lead)
        rows.append([name, interval(lead), " / ".join(map(str, tally))])
    table("The linear SVM's lead", ["Against", "Accuracy", "Topics won / drawn / lost"], rows)

    shown = ["linear-svm", *BAYES]
    rows = [[t, *(f"{scores[name, 'words'][t].accuracy:.1f}" for name in shown)] for t in svm]
    table("Accuracy by topic", ["Topic", *shown], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=60, help="of each class, for each topic")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    scores: dict[tuple[str, str], Scores] = {(n, v): {} for n in NAMES for v in VARIANTS}
    for topic in topics_of("ontology", "examples").values():
        documents = page_set(topic, options.pages, options.seed)
        for variant, bags in samples(topic, documents).items():
            for name in NAMES:
                score = cross_validate(f"{name}:{VARIANTS[variant]}", bags, options.seed)
                scores[name, variant][topic["name"]] = score
        print(f"{topic['name']}: {len(documents)} pages, {time.process_time():.0f} s", flush=True)
    report(scores)


if __name__ == "__main__":
    main()
