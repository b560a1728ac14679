"""The "relevant" verdict against the labels at three times the budget, and drift at ten times.

python benchmarks/verdict.py
"""

import tempfile
from statistics import mean
from typing import Any
from urllib.parse import unquote, urlsplit

from judges import BENCH, ontology_topics, serve_wiki

from semcrawl import Crawl

VERDICTS = (
    "SELECT ?url ?relevant { ?page a schema:WebPage ; schema:url ?url ; sc:relevant ?relevant }"
)
COLUMNS = ["precision", "recall", "F1", "harvest x10", "found x10", "precision x10"]


def judged_relevant(crawl: Crawl) -> set[str]:
    parts = (urlsplit(str(row["url"])) for row in crawl.query(VERDICTS) if row["relevant"])
    return {f"{part.hostname}{unquote(part.path)}" for part in parts}


def measure(web: Any, topic: dict[str, Any]) -> list[float]:
    labelled = set(topic["relevant"])
    web.log.clear()
    with tempfile.TemporaryDirectory() as folder:
        crawl, seeds = Crawl(folder), [web.url(page) for page in topic["seeds"]["near"]]
        crawl.run(BENCH / topic["ontology"], seeds=seeds, delay=0, max_pages=3 * len(labelled))
        judged, fetched = judged_relevant(crawl), labelled.intersection(web.log)
        right = len(judged & labelled)
        figures = [
            right / len(judged),
            right / len(fetched),
            2 * right / (len(judged) + len(fetched)),
        ]
        crawl.run(max_pages=10 * len(labelled))
        judged, found = judged_relevant(crawl), len(labelled.intersection(web.log))
    return [
        *figures,
        found / len(web.log),
        found / len(labelled),
        len(judged & labelled) / len(judged),
    ]


def show(name: str, figures: list[float]) -> None:
    print(f"{name:12}", *(f"{figure:14.3f}" for figure in figures), flush=True)


def main() -> None:
    web, rows = serve_wiki(), []
    print(f"{'':12}", *(f"{column:>14}" for column in COLUMNS))
    for name, topic in ontology_topics().items():
        rows.append(measure(web, topic))
        show(name, rows[-1])
    show("mean", [mean(column) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
