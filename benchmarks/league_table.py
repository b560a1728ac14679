"""The tables of docs/development/league.md, from the rows that league.py wrote.

python benchmarks/league_table.py ROWS.jsonl
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

Crawls = dict[tuple[str, str], dict[str, Any]]  # by topic and start

_PLAIN = "segment:twin=off,noise-aware=off,neighbourhood=off,history=off"
_TWIN = "segment:neighbourhood=off,history=off"
# Whose claim it is, the strategy said to be better, and the one that it is said to beat.
CLAIMS = [
    ("Yin: 0.709 against 0.5", "bbf", "best-first"),
    ("Yin: 0.5 against 0.19", "best-first", "breadth-first"),
    ("Chen and Zhang", "hawk", "shark"),
    ("Chen and Zhang", "hawk", "pagerank"),
    ("Feng", "navigational-rank", "context-graph"),
    ("Feng", "navigational-rank", "q-learning"),
    ("Feng", "navigational-rank", "pagerank:personalised"),
    ("Feng", "navigational-rank", "breadth-first"),
    ("Suebchua: twins, up to 12%", _TWIN, _PLAIN),
    ("Suebchua: neighbourhood, 10%", "segment:history=off", _TWIN),
    ("Suebchua: history, up to 5%", "segment", "segment:history=off"),
    ("Hersovici", "shark", "fish"),
    ("Meenu and Batra", "best-first", "infospiders"),
    ("Chakrabarti", "accelerated", "chakrabarti"),
    ("Assis", "genre", "chakrabarti"),
    ("Bazarganigilani", "genetic", "svm"),
    ("Babaria", "focus", "title-weighted"),
    ("Liu", "hmm", "context-graph"),
    ("Liu", "hmm", "best-first"),
    ("Pal", "weight-table", "breadth-first"),
    ("Almpanidis", "hcla", "breadth-first"),
    ("Almpanidis", "hcla", "backlink"),
    ("Almpanidis", "hcla", "pagerank"),
    ("Almpanidis", "hcla", "shark"),
    ("Xu and Zuo", "first-order", "best-first"),
    ("Xu and Zuo", "first-order", "accelerated"),
    ("Wang", "bayes", "pagerank"),
    ("Wang", "bayes", "breadth-first"),
]


def harvest(crawls: Crawls, **wanted: str) -> float:
    rows = (row for row in crawls.values() if wanted.items() <= row.items())
    return mean(row["harvest"] for row in rows)


def without_newspaper(crawls: Crawls) -> list[tuple[str, str]]:
    return [key for key, row in crawls.items() if row["suite"] != "sites"]


def short(strategy: str) -> str:
    names = {_PLAIN: "`segment`, all four off", _TWIN: "`segment`, twin and noise-aware only"}
    return names.get(strategy, f"`{strategy}`")


def print_league(results: dict[str, Crawls]) -> None:
    print("| Strategy | Ontology suite | near | far | Examples suite | Newspaper | CPU s |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in sorted(results, key=lambda name: -harvest(results[name], suite="ontology")):
        crawls = results[name]
        figures = [harvest(crawls, suite="ontology")]
        figures += [harvest(crawls, suite="ontology", start=start) for start in ("near", "far")]
        figures += [harvest(crawls, suite=suite) for suite in ("examples", "sites")]
        cells = " | ".join(f"{figure:.2f}" for figure in figures)
        seconds = sum(crawls[key]["cpu_s"] for key in without_newspaper(crawls))
        print(f"| {short(name)} | {cells} | {seconds:.0f} |")


def print_rivals(results: dict[str, Crawls]) -> None:
    print("| Topic | Start | `semantic` | The best of the others |\n|---|---|--:|---|")
    for key, own in results["semantic"].items():
        best, name = max((c[key]["harvest"], n) for n, c in results.items() if n != "semantic")
        print(f"| {key[0]} | {key[1]} | {own['harvest']:.2f} | {best:.2f} {short(name)} |")


def print_claims(results: dict[str, Crawls]) -> None:
    print("| Claim of | Better | Than | Ontology suite | Examples suite | Won–lost | Appears |")
    print("|---|---|---|---|---|---|---|")
    for source, better, worse in CLAIMS:
        one, other = results[better], results[worse]
        suites = [
            f"{harvest(one, suite=suite):.2f} : {harvest(other, suite=suite):.2f}"
            for suite in ("ontology", "examples")
        ]
        gaps = [one[key]["harvest"] - other[key]["harvest"] for key in without_newspaper(one)]
        won, lost = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
        cells = [source, short(better), short(worse), *suites, f"{won}–{lost}", verdict(won, lost)]
        print(f"| {' | '.join(cells)} |")


def verdict(won: int, lost: int) -> str:
    from scipy.stats import binomtest

    if not won + lost or binomtest(won, won + lost).pvalue > 0.05:
        return "Unclear"
    return "Yes" if won > lost else "Reversed"


def main() -> None:
    results: dict[str, Crawls] = defaultdict(dict)
    for row in map(json.loads, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()):
        results[row["strategy"]][row["topic"], row["start"]] = row
    for table in (print_league, print_rivals, print_claims):
        table(results)
        print()


if __name__ == "__main__":
    main()
