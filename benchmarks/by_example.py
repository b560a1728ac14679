"""Topics by example, on ten random relevant pages of each benchmark topic.

python benchmarks/by_example.py harvest [--draw N] [--only TOPIC ...] [--strategy NAME]
python benchmarks/by_example.py verdict [--draw N] [--only TOPIC ...]
"""

import argparse
import random
import runpy
from functools import cache
from statistics import mean
from typing import Any

from judges import BENCH, SEMCRAWL, judge, topics_of

from semcrawl.records import Document, Response
from semcrawl.topic.compile.example_tree import Sample
from semcrawl.topic.scoring.example_similarity import ExampleSimilarity
from semcrawl.topic.scoring.odds import RELEVANT
from semcrawl.web.documents.reading import read_document

EXAMPLES = 10
OTHER_PAGES = 1000  # drawn at random, to count false alarms


@cache
def serve(pack: str) -> Any:
    return runpy.run_path(str(BENCH / "webbench.py"))["Web"](BENCH / pack)


def drawn(topic: dict[str, Any], draw: int) -> dict[str, Any]:
    """The examples are not among the pages to find."""
    examples = random.Random(f"{topic['name']} {draw}").sample(topic["relevant"], EXAMPLES)
    rest = [page for page in topic["relevant"] if page not in examples]
    kept = {name: value for name, value in topic.items() if name != "ontology"}
    return kept | {"examples": examples, "relevant": rest, "known": topic.get("examples", [])}


def harvest(topic: dict[str, Any], strategy: str) -> list[float]:
    row = judge(serve(topic["web"]), topic, "far", f"{SEMCRAWL} --strategy {strategy}")
    return [row["harvest"], row["cpu_s"]]


def verdict(topic: dict[str, Any]) -> list[float]:
    web = serve(topic["web"])

    def read(page: str) -> Document:
        (body,) = web.db.execute(
            "SELECT html FROM page WHERE host = ? AND path = ?",
            (page[: page.index("/")], page[page.index("/") :]),
        ).fetchone()
        return read_document(
            Response(web.url(page), 200, (("Content-Type", "text/html"),), body, 0)
        )

    def share_relevant(pages: list[str]) -> float:
        scores = (model.judge(each.title, each.text).score for each in map(read, pages))
        return mean(score >= RELEVANT for score in scores)

    examples = map(read, topic["examples"])
    samples = [Sample.of(each.title, f"{each.title}\n{each.text}", "") for each in examples]
    model = ExampleSimilarity({0: samples}, "", 0, True)
    pages = {
        row[0] for row in web.db.execute("SELECT host || path FROM page WHERE redirect ISNULL")
    }
    others = sorted(pages - {*topic["relevant"], *topic["examples"], *topic["known"]})
    false_alarms = share_relevant(random.Random(0).sample(others, OTHER_PAGES))
    return [share_relevant(topic["relevant"]), false_alarms]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["harvest", "verdict"])
    parser.add_argument("--draw", type=int, default=0, help="another number, other examples")
    parser.add_argument("--only", nargs="+", metavar="TOPIC")
    parser.add_argument("--strategy", default="semantic")
    args = parser.parse_args()
    is_harvest, rows = args.measure == "harvest", []
    columns = ["harvest", "cpu s"] if is_harvest else ["recall", "false alarms"]
    print(f"{'topic':14}", *(f"{name:>13}" for name in columns))
    for topic in topics_of("ontology", "examples").values():
        if not args.only or topic["name"] in args.only:
            topic = drawn(topic, args.draw)
            rows.append(harvest(topic, args.strategy) if is_harvest else verdict(topic))
            print(f"{topic['name']:14}", *(f"{figure:13.3f}" for figure in rows[-1]), flush=True)
    print(f"{'mean':14}", *(f"{mean(column):13.3f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
