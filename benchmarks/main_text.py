"""Measures main-text extraction against the gold text of a set of pages.

    python benchmarks/main_text.py [--shared ../shared] [--compare] [--webs]

F1 is of the mean precision and mean recall over pages, on 4-word shingles. Pages are split by
position in the sorted names: the extractor is tuned on the even ones only.
"""

import argparse
import gzip
import json
import lzma
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from semcrawl.records import Response
from semcrawl.web.documents.reading import read_document

HEADERS = (("Content-Type", "text/html; charset=utf-8"),)
Extractor = Callable[[Response], str]


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[i : i + 4]) for i in range(max(len(words) - 3, bool(words))))


def precision_and_recall(found: str, gold: str) -> tuple[float, float]:
    """Finding nothing scores zero on both."""
    ours, theirs = shingles(found), shingles(gold)
    shared = (ours & theirs).total()
    return shared / (ours.total() or 1), shared / (theirs.total() or 1)


def gold_pages(shared: Path) -> list[tuple[Response, str]]:
    folder = shared / "pages" / "main-text"
    truth = json.loads((folder / "ground-truth.json").read_text(encoding="utf-8"))
    pages = []
    for name, gold in sorted(truth.items()):
        body = gzip.decompress((folder / "html" / f"{name}.html.gz").read_bytes())
        pages.append((Response(gold["url"], 200, HEADERS, body, 0), gold["articleBody"]))
    return pages


def web_pages(shared: Path, name: str) -> list[Response]:
    with lzma.open(shared / "bench" / "webs" / f"{name}.jsonl.xz") as lines:
        return [
            Response(f"http://{row['host']}{row['path']}", 200, HEADERS, row["html"].encode(), 0)
            for row in map(json.loads, lines)
            if "html" in row
        ]


def other_extractors() -> dict[str, Extractor]:
    import trafilatura
    from resiliparse.extract.html2text import extract_plain_text

    return {
        "resiliparse": lambda page: extract_plain_text(page.body.decode(), main_content=True),
        "trafilatura": lambda page: trafilatura.extract(page.body, include_comments=False) or "",
    }


def report_accuracy(name: str, extract: Extractor, pages: list[tuple[Response, str]]) -> None:
    started = time.process_time()
    texts = [extract(page) for page, _ in pages]
    print(f"{name}: {(time.process_time() - started) * 1000 / len(pages):.1f} ms of CPU a page")
    scores = [precision_and_recall(text, page[1]) for text, page in zip(texts, pages, strict=True)]
    for part, chosen in ("tuning", scores[::2]), ("held out", scores[1::2]), ("all", scores):
        precision, recall = map(mean, zip(*chosen, strict=True))
        f1 = 2 * precision * recall / (precision + recall)
        print(f"  {part:9}{len(chosen):4} pages  F1 {f1:.3f}  P {precision:.3f}  R {recall:.3f}")


def report_web(name: str, pages: list[Response]) -> None:
    started = time.process_time()
    flaws = Counter(str(read_document(page).flaw or "no flaw") for page in pages)
    each = (time.process_time() - started) * 1000 / len(pages)
    print(f"{name}: {each:.2f} ms of CPU a page, {dict(flaws.most_common())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--compare", action="store_true", help="add resiliparse and trafilatura")
    parser.add_argument("--webs", action="store_true", help="also time the two recorded webs")
    args = parser.parse_args()
    extractors: dict[str, Extractor] = {"semcrawl": lambda page: read_document(page).text}
    pages = gold_pages(args.shared)
    for name, extract in (extractors | (other_extractors() if args.compare else {})).items():
        report_accuracy(name, extract, pages)
    for name in ("simplewiki", "webkb") if args.webs else ():
        report_web(name, web_pages(args.shared, name))


if __name__ == "__main__":
    main()
