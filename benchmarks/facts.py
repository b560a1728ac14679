"""The precision of facts, on a model-labelled sample from a crawl of simplewiki for health.owl.

    python benchmarks/facts.py [--work DIR] [--unlabelled]

docs/development/extraction.md has the method and the results.
"""

import argparse
import csv
import random
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from judges import crawl_once, ontology_topics

from semcrawl.facts.relations import read_relations
from semcrawl.graph.annotations import AnnotationReader
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.pages import PageReader

LABELS = Path(__file__).with_name("facts-labels.csv")
PAGES = 3000
SAMPLE = 100


class Found(NamedTuple):
    key: tuple[str, ...]  # page, start, end, subject, predicate, object
    confidence: float
    evidence: str

    @property
    def is_held_out(self) -> bool:
        """The rules were written with the other quarter of the pages in view."""
        return zlib.crc32(self.key[0].encode()) % 4 != 0


def all_facts(folder: CrawlFolder) -> list[Found]:
    found = []
    with folder.reading() as db:
        annotations = AnnotationReader(db, read_relations(folder.ontology))
        for page in PageReader(db).results(only_relevant=True):
            text, _, _, facts = annotations.of(page)
            for fact in facts:
                key = (urlsplit(page.url).path[1:], *map(str, fact[:5]))
                found.append(Found(key, fact.confidence, text[fact.start : fact.end]))
    return sorted(found)


def draw_sample(facts: list[Found]) -> list[Found]:
    """At random from the held-out pages; from the others only if those run out."""
    shuffled = random.Random(0).sample(facts, len(facts))
    return sorted(sorted(shuffled, key=lambda fact: not fact.is_held_out)[:SAMPLE])


def report(sample: list[Found], labels: dict[tuple[str, ...], bool]) -> None:
    groups = {
        "all": sample,
        "held-out pages": [fact for fact in sample if fact.is_held_out],
        "confidence 0.8 or more": [fact for fact in sample if fact.confidence >= 0.8],
        "confidence under 0.8": [fact for fact in sample if fact.confidence < 0.8],
    }
    for name in sorted({fact.key[4] for fact in sample}):
        groups[name.rpartition("#")[2]] = [fact for fact in sample if fact.key[4] == name]
    print("| facts | labelled | right | precision |\n|---|---|---|---|")
    for name, group in groups.items():
        if verdicts := [labels[fact.key] for fact in group if fact.key in labels]:
            right = sum(verdicts)
            print(f"| {name} | {len(verdicts)} | {right} | {right / len(verdicts):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--work", type=Path, help="keep the crawl here, and use it again")
    parser.add_argument("--unlabelled", action="store_true", help="show what needs a label")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = CrawlFolder(Path(args.work or scratch, "facts"))
        seeds = ontology_topics()["disease"]["seeds"]["near"]
        crawl_once(folder.path, "health.owl", seeds, PAGES)
        facts = all_facts(folder)
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {tuple(row[:-1]): row[-1] == "right" for row in list(csv.reader(file))[1:]}
    sample = draw_sample(facts)
    unlabelled = [fact for fact in sample if fact.key not in labels]
    print(f"{len(facts)} facts; {len(sample)} drawn, of which {len(unlabelled)} have no label.")
    report(sample, labels)
    for fact in unlabelled if args.unlabelled else ():
        print(",".join(fact.key), repr(fact.evidence), sep="\n    ")


if __name__ == "__main__":
    main()
