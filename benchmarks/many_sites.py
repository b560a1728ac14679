"""One crawl of the newspaper and both encyclopaedias, as three hosts with a seed on each.

python benchmarks/many_sites.py [--only TOPIC...] [--alone] [--strategy NAME]

The budget is half the pages that are labelled relevant, so the crawl has to choose. A site with no
labels for the topic has only misses. With --alone, each site is then crawled by itself for as many
pages as it was given, which shows whether the others misled the crawl on it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from statistics import mean
from typing import Any

from judges import BENCH, serve

SITES = {
    "felix": "127.0.0.1/",
    "simplewiki": "127.1.0.1/index.html",
    "wikischools": "127.3.0.1/wiki/United_States",
}
# The benchmark's topics that have one ontology and labels on different sites.
TOPICS = {
    "sport": ("felix-sport", "sport"),
    "food": ("felix-food", "food"),
    "astronomy": ("astronomy", "s-space"),
    "weather": ("weather", "s-weather"),
}


def crawl(webs: dict[str, Any], ontology: str, budget: int, strategy: str) -> dict[str, list[str]]:
    """The pages that each site's own server was asked for."""
    command = [sys.executable, "-m", "semcrawl", "run", "--ontology", str(BENCH / ontology)]
    command += ["--max-pages", str(budget), "--delay", "0", "--strategy", strategy]
    for name, web in webs.items():
        web.log.clear()
        command += ["--seed", web.url(SITES[name])]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, "--crawl", f"{folder}/crawl"], check=True, capture_output=True)
    return {name: list(web.log) for name, web in webs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TOPICS, default=list(TOPICS))
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--strategy", default="semantic")
    args = parser.parse_args()
    topics = {topic["name"]: topic for topic in json.loads((BENCH / "topics.json").read_bytes())}
    webs, harvests = {name: serve(name) for name in SITES}, []
    for name in args.only:
        parts = [topics[part] for part in TOPICS[name]]
        relevant = {page for part in parts for page in part["relevant"]}
        ontology, budget = parts[0]["ontology"], len(relevant) // 2
        asked = crawl(webs, ontology, budget, args.strategy)
        found = {site: len(relevant.intersection(pages)) for site, pages in asked.items()}
        harvests.append(sum(found.values()) / sum(map(len, asked.values())))
        print(f"{name}: harvest {harvests[-1]:.2f} of {budget} pages", flush=True)
        for site, pages in asked.items():
            is_labelled = any(site in part["web"] for part in parts)
            line = f"{found[site]} relevant" if is_labelled else "no labels"
            if args.alone and is_labelled:
                alone = crawl({site: webs[site]}, ontology, len(pages), args.strategy)[site]
                line += f", {len(relevant.intersection(alone))} alone"
            print(f"  {site:12} {len(pages):4} pages, {line}", flush=True)
    print(f"mean harvest {mean(harvests):.3f}")


if __name__ == "__main__":
    main()
