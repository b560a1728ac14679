"""Hides 30% of the leaf concepts that a crawl found, and counts those that `suggest` brings back.

    python benchmarks/suggestions.py [--splits 1 2 3] [--topics disease] [--work DIR]

docs/development/extraction.md has the method and the results. Split 0 is the one for development.
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from judges import BENCH, crawl_once, ontology_topics

from semcrawl.crawl.session import open_session
from semcrawl.curate.suggest.suggestions import suggest
from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.ontology.loading import load_ontology
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.pages import PageReader
from semcrawl.topic.compile.spellings import spellings

TOPICS = ["disease", "astronomy", "instruments"]
HIDDEN_SHARE = 0.3
TOP = 100
COLUMNS = ["hidden", "named", "any ancestor", "telling", "not a root", "parent"]


def choose_hidden(full: CrawlFolder, known: Terminology, split: int) -> list[str]:
    with full.reading() as db:
        pages = PageReader(db)
        named = {
            mention.concept
            for page in pages.results(only_relevant=False)
            for mention in pages.mentions(page.id)
            if mention.method in ("label", "synonym")
        }
    leaves = [iri for iri in sorted(named) if not known.tree.children(iri)]
    return random.Random(split).sample(leaves, round(HIDDEN_SHARE * len(leaves)))


def rescored_without(hidden: list[str], full: CrawlFolder, split: int) -> CrawlFolder:
    """A copy of the crawl, analysed again with every statement about the hidden concepts gone."""
    folder = CrawlFolder(f"{full.path}-{split}")
    done = Path(f"{folder.path}.done")
    if not done.exists():
        ontology, gone = load_ontology(full.ontology), set(hidden)
        kept = [t for t in ontology.triples if gone.isdisjoint((t.subject.value, t.object.value))]
        reduced = Path(f"{folder.path}.ttl")
        replace(ontology, triples=kept).write_turtle(reduced)
        shutil.copytree(full.path, folder.path, dirs_exist_ok=True)
        with open_session(folder, {"ontology": str(reduced)}) as session:
            if not session.rescored:
                session.rescore()
        done.touch()
    return folder


def measure(full: CrawlFolder, known: Terminology, split: int, verbose: bool) -> Counter[str]:
    hidden = choose_hidden(full, known, split)
    items = suggest(rescored_without(hidden, full, split), TOP).items
    counts: Counter[str] = Counter()
    for concept in map(known.concepts.get, hidden):
        texts = [name.text for name in concept.names if name.language in ("", "en")]
        names = {known.key(spelling) for text in texts for spelling in (text, *spellings(text))}
        named = [item for item in items if known.key(item.text) in names]
        placed = {item.concept for item in named if item.kind != "synonym"}
        right = placed & known.ancestors(concept.iri)
        telling = [
            iri for iri in right if 2 * len(known.tree.descendants(iri)) < len(known.concepts)
        ]
        below_roots, parents = right - set(known.tree.roots), right & set(concept.parents)
        results = [True, named, right, telling, below_roots, parents]
        counts.update(column for column, result in zip(COLUMNS, results, strict=True) if result)
        if verbose:
            answers = [f"{item.kind} of {item.concept_label}" for item in named]
            print(f"  {'+' if right else '-'} {concept.label}: {'; '.join(answers)}")
    return counts


def print_row(name: str, counts: Counter[str]) -> None:
    hidden = counts["hidden"]
    cells = [f"{counts[column]} ({counts[column] / hidden:.0%})" for column in COLUMNS[1:]]
    print(f"| {name} | {hidden} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--topics", nargs="+", default=TOPICS)
    parser.add_argument("--splits", nargs="+", type=int, default=[1, 2, 3], help="random seeds")
    parser.add_argument("--work", type=Path, help="keep the crawls here, and use them again")
    parser.add_argument("--verbose", action="store_true", help="show each hidden concept")
    args = parser.parse_args()
    print(f"| topic | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.topics:
            topic, full = ontology_topics()[name], CrawlFolder(Path(args.work or scratch, name))
            ontology, pages = BENCH / topic["ontology"], 2 * len(topic["relevant"])
            crawl_once(full.path, ontology, topic["seeds"]["near"], pages)
            with full.reading() as db:
                known = Terminology(load_ontology(full.ontology), db)
            counts = sum((measure(full, known, n, args.verbose) for n in args.splits), Counter())
            print_row(name, counts)
            total += counts
    print_row("all", total)


if __name__ == "__main__":
    main()
