"""Harvest on a generated web of many hosts, one of them huge and mediocre. Linux only.

    python benchmarks/many_hosts.py

Pages are drawn from the example site's paragraphs, so it needs no reference data.
"""

import csv
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

from semcrawl import Crawl
from semcrawl.bundled import bundled_folder
from semcrawl.web.documents.local_files import read_file

sys.path.append(str(Path(__file__).resolve().parents[1]))
from tests.sites import Site

BUDGET = 400
HUGE, SMALL, SMALL_HOSTS = 3000, 60, 40
TELLING_ANCHORS = 0.3  # the rest say only "read more"
OUTWARD_LINKS = 0.2  # half of them go to the huge host

Article = tuple[str, list[str]]


def articles(relevant: bool) -> list[Article]:
    examples = bundled_folder("examples")
    with (examples / "labels.csv").open(encoding="utf-8") as file:
        paths = [r["path"] for r in csv.DictReader(file) if (r["relevant"] == "1") == relevant]
    documents = [read_file(examples / "site" / path) for path in paths if "index" not in path]
    return [(document.title, document.text.split("\n")) for document in documents]


def build_web(huge_share: float) -> tuple[list[Any], set[str]]:
    """Half of the small hosts have 70% relevant pages, and half have 5%."""
    chance, texts = random.Random(1), {kind: articles(kind) for kind in (True, False)}
    shapes = [(HUGE, huge_share), *((SMALL, 0.05 if n % 2 else 0.7) for n in range(SMALL_HOSTS))]
    sites = [Site({}, f"127.3.0.{n + 1}") for n in range(len(shapes))]
    pages, relevant = {}, set()
    for site, (size, share) in zip(sites, shapes, strict=True):
        for n in range(size):
            is_relevant = chance.random() < share
            pages[site, f"/p{n}"] = chance.choice(texts[is_relevant])
            relevant |= {site.url(f"/p{n}")} if is_relevant else set()
    sizes = {site: size for site, (size, _) in zip(sites, shapes, strict=True)}
    for (site, path), (title, lines) in pages.items():
        links = []
        for _ in range(12):
            is_outward = chance.random() < OUTWARD_LINKS
            host = chance.choice([sites[0], chance.choice(sites)]) if is_outward else site
            target = f"/p{chance.randrange(sizes[host])}"
            anchor = pages[host, target][0] if chance.random() < TELLING_ANCHORS else "read more"
            links.append(f'<a href="{host.url(target)}">{anchor}</a>')
        body = "".join(f"<p>{line}</p>" for line in lines)
        # Enough words of its own that it is no near-duplicate of the article's other copies.
        numbers = random.Random(site.url(path)).sample(range(10_000), len(body.split()) // 8)
        site.routes[path] = (
            f"<title>{title}</title><main>{body}"
            f"<p>This goes with leaflets {', '.join(map(str, numbers))}.</p></main>"
            f"<nav>{' '.join(links)}</nav>"
        )
    return sites, relevant


def main() -> None:
    print(f"{'huge host':16}{'strategy':15}{'harvest':>8}{'on huge host':>14}{'hosts':>7}")
    for huge_share in (0.3, 0.7):
        sites, relevant = build_web(huge_share)
        for strategy in ("breadth-first", "semantic"):
            with tempfile.TemporaryDirectory() as folder:
                Crawl(folder).run(
                    "health.owl",
                    seeds=[sites[0].url("/p0")],
                    strategy=strategy,
                    max_pages=BUDGET,
                    delay=0,
                    allow_private=True,
                )
            fetched = [site.url(path) for site in sites for path in site.paths]
            print(
                f"{f'{huge_share:.0%} relevant':16}{strategy:15}"
                f"{len(relevant.intersection(fetched)) / BUDGET:8.2f}"
                f"{len(sites[0].paths) / BUDGET:14.0%}{sum(bool(s.paths) for s in sites):7}"
            )
            for site in sites:
                site.visits.clear()
        for site in sites:
            site.close()


if __name__ == "__main__":
    main()
