"""The reference data's judge and recorded webs, for the benchmarks that crawl."""

import argparse
import json
import runpy
import shlex
import sys
from functools import cache
from pathlib import Path
from typing import Any

SHARED = Path(__file__).resolve().parents[2] / "shared"
BENCH = SHARED / "bench"
PYTHON = shlex.quote(sys.executable)
FLAGS = "{topic} {seeds} --max-pages {budget} --crawl {out} --delay 0 --allow-private"
SEMCRAWL = f"{PYTHON} -m semcrawl run {FLAGS}"

if not BENCH.is_dir():
    sys.exit(f"The reference data is not in {SHARED}.")
_webbench = runpy.run_path(str(BENCH / "webbench.py"))
open_web = _webbench["open_web"]


def topics_of(*suites: str) -> dict[str, dict[str, Any]]:
    topics = json.loads((BENCH / "topics.json").read_text(encoding="utf-8"))
    return {topic["name"]: topic for topic in topics if topic["suite"] in suites}


def ontology_topics() -> dict[str, dict[str, Any]]:
    return topics_of("ontology")


def serve(web: str) -> Any:
    return _webbench["Web"](BENCH / "webs" / f"{web}.jsonl.xz")


def web_of(topic: dict[str, Any]) -> Any:
    """Topics of one web share its server."""
    return _served_once(Path(topic["web"]).name.partition(".")[0])


_served_once = cache(serve)


def serve_wiki() -> Any:
    return serve("simplewiki")


def judge(
    web: Any, topic: dict[str, Any], start: str, command: str = SEMCRAWL, budget: int | None = None
) -> dict[str, Any]:
    """One crawl, scored from the server's own log."""
    options = argparse.Namespace(command=command, budget=budget, timeout=1200)
    row: dict[str, Any] = _webbench["judge"](web, topic, start, BENCH, options)
    if row["exit"]:
        sys.exit(f"The crawl of {topic['name']} failed.")
    return row


def crawl_once(folder: Path, ontology: Path | str, seeds: list[str], pages: int) -> None:
    """Crawls the wiki into a folder. One that holds a finished crawl is kept as it is."""
    from semcrawl import Crawl

    done = folder.with_name(folder.name + ".done")
    if not done.exists():
        urls = list(map(serve_wiki().url, seeds))
        Crawl(folder).run(ontology, seeds=urls, max_pages=pages, delay=0, workers=1)
        done.touch()
