"""What an update finds on the recorded newspaper, once its newest tenth of articles appears.

    python benchmarks/update.py [--only TOPIC...] [--start near|far] [--keep DIR]

The first crawl sees the site as it was before those articles. `update` then runs with no flags.
"""

import argparse
import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from judges import BENCH
from recorded import RecordedWeb

from semcrawl.api import crawling, reporting, updating
from semcrawl.records import Request, Response
from semcrawl.storage.folder import CrawlFolder

WITHHELD_SHARE = 0.1

_DATE = re.compile(r"/articles/(\d{4})-(\d+)-(\d+)")
_ARTICLE_LINK = re.compile(r'<a href="(/articles/[^"]+)"[^>]*>(.*?)</a>', re.S)
_LISTING = re.compile(r"(/(?:categories|tags|authors)/[^/]+/)(?:page/(\d+)/)?")


class Newspaper(RecordedWeb):
    """Until `is_past` is false, its newest articles don't exist and nothing links to them.

    The older ones move up into their places, so every listing is paginated as it was then.
    """

    def __init__(self) -> None:
        super().__init__(BENCH / "webs" / "felix.jsonl.xz")
        self.is_past, self.requests = True, list[str]()
        paths = self._web.db.execute("SELECT path FROM page WHERE redirect IS NULL")
        dated = [(*map(int, day.groups()), p) for (p,) in paths if (day := _DATE.match(p))]
        articles = [path for *_, path in sorted(dated, reverse=True)]
        cut = round(WITHHELD_SHARE * len(articles))
        self.withheld, self._latest = set(articles[:cut]), articles[cut : cut + 3]

    def get(self, request: Request) -> Response:
        response, path = super().get(request), unquote(urlsplit(request.url).path)
        self.requests.append(path)
        if not self.is_past or response.status != 200:
            return response
        html = None if path in self.withheld else self._as_it_was(path, response.body.decode())
        return replace(response, status=200 if html else 404, body=(html or "").encode())

    def _as_it_was(self, path: str, html: str) -> str | None:
        if listing := _LISTING.fullmatch(path):
            first, number = listing[1], int(listing[2] or 1)
            cards, size = self._cards(first)
            last = max(1, -(-len(cards) // size))
            if number > last:
                return None
            html = _with_cards(html, cards[(number - 1) * size : number * size])
            html = re.sub(
                rf'(?<=href="{re.escape(first)}page/)\d+', lambda n: str(min(last, int(n[0]))), html
            )
        elif path == "/":
            for start, end in reversed(list(_divs(html, "section"))):
                section = html[start:end]
                if link := re.search(r'href="(/categories/[^"/]+)', section):
                    cards = self._cards(f"{link[1]}/")[0][: section.count('"section-post"')]
                    html = html[:start] + _with_cards(section, cards) + html[end:]
        # What is left are the headlines and the "most recent" box, and links in articles' text.
        stand_ins = iter(() if path.startswith("/articles/") else self._latest * 10)

        def earlier(link: re.Match[str]) -> str:
            if not self._is_withheld(link[1]):
                return link[0]
            article = next(stand_ins, None)
            title = article and re.findall("<title>(.*?)</title>", self._html(article), re.S)[0]
            return f'<a href="{article}">{title}</a>' if article else link[2]

        return _ARTICLE_LINK.sub(earlier, html)

    @cache  # noqa: B019 (there is one newspaper)
    def _cards(self, first: str) -> tuple[list[str], int]:
        """Those that a listing had then, on all its pages, and how many go on a page."""
        later = takewhile(bool, (self._html(f"{first}page/{n}/") for n in count(2)))
        pages = [
            [html[start:end] for start, end in _divs(html, "section-post")]
            for html in (self._html(first), *later)
        ]
        cards = (card for page in pages for card in page)
        kept = [
            c for c in cards if not any(self._is_withheld(a) for a, _ in _ARTICLE_LINK.findall(c))
        ]
        return kept, len(pages[0]) or 1

    def _is_withheld(self, href: str) -> bool:
        return unquote(href).rstrip("/") + "/" in self.withheld

    def _html(self, path: str) -> str:
        row = self._web.db.execute(
            "SELECT html FROM page WHERE host = '127.0.0.1' AND path = ?", (path,)
        ).fetchone()
        return row[0].decode() if row else ""


def _divs(html: str, name: str) -> Iterator[tuple[int, int]]:
    """Where each element of this class starts and ends."""
    for opening in re.finditer(f'<div class="{name}">', html):
        depth = 0
        for tag in re.compile("<div|</div>").finditer(html, opening.start()):
            if not (depth := depth + (1 if tag[0] == "<div" else -1)):
                yield opening.start(), tag.end()
                break


def _with_cards(html: str, cards: list[str]) -> str:
    old = list(_divs(html, "section-post"))
    return html[: old[0][0]] + "".join(cards) + html[old[-1][1] :] if old else html


def measure(site: Newspaper, topic: dict[str, Any], start: str, work: Path) -> tuple[int, ...]:
    """The new relevant articles, those fetched, those reported, and the requests of two updates."""
    relevant = {page.removeprefix("127.0.0.1") for page in topic["relevant"]}
    new, before, unseen = (
        relevant & site.withheld,
        work / f"{topic['name']}-{start}",
        crawling.watched_by(None),
    )
    seeds = [seed for seed in topic["seeds"][start] if seed.removeprefix("127.0.0.1") not in new]
    given = {"ontology": str(BENCH / topic["ontology"]), "seeds": list(map(site.url, seeds))}
    given |= {"max_pages": len(relevant - new), "delay": 0, "workers": 1}
    site.is_past, site.requests = True, []
    crawling.run(CrawlFolder(before), given, unseen, transport=site)
    assert not site.withheld & set(site.requests), "the past links to the future"
    shutil.rmtree(work / "updated", ignore_errors=True)
    folder = CrawlFolder(shutil.copytree(before, work / "updated"))
    site.is_past, site.requests = False, []
    updating.update(folder, unseen, transport=site)
    first, site.requests = site.requests, []
    reported = {unquote(urlsplit(page.url).path) for page in reporting.report(folder).new}
    updating.update(folder, unseen, transport=site)
    return len(new), len(new & set(first)), len(new & reported), len(first), len(site.requests)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("--only", nargs="+", metavar="TOPIC")
    parser.add_argument("--start", choices=["near", "far"], default="far")
    parser.add_argument("--keep", type=Path, help="keep the first crawls here, and use them again")
    args, site, rows = parser.parse_args(), Newspaper(), []

    def show(name: str, new: int, found: int, reported: int, requests: int, again: int) -> None:
        shares = f"{found / new:9.1%}{reported / new:10.1%}"
        print(
            f"{name:15}{new:5}{shares}{requests:10}{requests / (found or 1):6.2f}{again:13}",
            flush=True,
        )

    print("topic            new  fetched  reported  requests  each  next update")
    with tempfile.TemporaryDirectory() as scratch:
        for topic in json.loads((BENCH / "topics.json").read_text(encoding="utf-8")):
            if topic["suite"] == "sites" and topic["name"] in (args.only or [topic["name"]]):
                rows.append(measure(site, topic, args.start, args.keep or Path(scratch)))
                show(topic["name"], *rows[-1])
    show("all", *map(sum, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
