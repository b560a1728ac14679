"""The precision of the saved query `events`, on a model-labelled sample from the Ebola pages.

    python benchmarks/events.py [--work DIR] [--unlabelled]

docs/development/extraction.md has the method and the results.
"""

import argparse
import csv
import json
import tempfile
import zlib
from hashlib import blake2b
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from judges import BENCH, serve

from semcrawl import Crawl

LABELS = Path(__file__).with_name("events-labels.csv")
SAMPLE = 100


def crawl_pages(folder: Path) -> Crawl:
    """A folder that holds the crawl is kept as it is."""
    if not folder.exists():
        topics = json.loads((BENCH / "verdicts.json").read_text(encoding="utf-8"))
        (topic,) = (each for each in topics if each["name"] == "ebola")
        seeds = list(map(serve("ebola").url, topic["relevant"]))
        limits = {"max_depth": 0, "max_pages": len(seeds), "delay": 0, "workers": 1}
        Crawl(folder).run(BENCH / topic["ontology"], roots=topic["roots"], seeds=seeds, **limits)
    return Crawl(folder)


def page_of(row: dict[str, Any]) -> str:
    return urlsplit(row["url"]).path[1:]


def key_of(row: dict[str, Any]) -> tuple[str, ...]:
    """The sentence is the page's own, so only its hash is kept."""
    sentence = blake2b(row["sentence"].encode(), digest_size=4).hexdigest()
    return page_of(row), sentence, *(str(row[c] or "") for c in ("place", "date", "number", "unit"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--work", type=Path, help="keep the crawl here, and use it again")
    parser.add_argument("--unlabelled", action="store_true", help="show what needs a label")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = list(crawl_pages(Path(args.work or scratch, "events")).query("events"))
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {tuple(row[:-1]): row[-1] == "right" for row in list(csv.reader(file))[1:]}
    # The rules were written with the other half of the pages in view.
    held_out = [row for row in rows if zlib.crc32(page_of(row).encode()) % 2]
    held_out.sort(key=lambda row: blake2b(repr(key_of(row)).encode()).digest())
    sample = held_out[-SAMPLE:]  # the kinds of error among the first hundred were mended
    distinct = {(row["what"], row["place"], row["date"]) for row in rows}
    print(f"{len(rows)} rows, with {len(distinct)} distinct concepts, places and dates.")
    print("| rows | on all pages | labelled | right |\n|---|---|---|---|")
    dated, counted = ([row for row in held_out if row[column]] for column in ("date", "unit"))
    for name, column, group in [
        ("the sample", "place", sample),
        ("all held-out rows with a date", "date", dated),
        ("all held-out rows with a number", "unit", counted),
    ]:
        verdicts = [labels[key] for key in map(key_of, group) if key in labels]
        total = sum(bool(row[column]) for row in rows)
        print(f"| {name} | {total} | {len(verdicts)} | {sum(verdicts)} |")
    for key, row in {key_of(row): row for row in sample + dated + counted}.items():
        if args.unlabelled and key not in labels:
            print(",".join(key), row["published"], row["sentence"], sep=" | ")


if __name__ == "__main__":
    main()
