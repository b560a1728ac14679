"""Throughput with and without latency, at the default delay, on the generated web.

python benchmarks/slow_hosts.py [--latency 0.2] [--scale 1]

Analysis is replayed, so that waiting for hosts isn't hidden behind waiting for workers. The
default strategy waits for the hosts with the best links, until those run low. Breadth-first never
waits, so it shows whether enough requests are in flight.
"""

import argparse
import tempfile
from pathlib import Path

from generated_web import serving
from replays import generated_settings, in_a_new_process, prepare, timed_crawl

from semcrawl.settings import Settings

PAGES = {"semantic": 6000, "breadth-first": 15_000}


def crawl(strategy: str, pages: int, latency: float) -> float:
    """Pages a second."""
    with tempfile.TemporaryDirectory() as folder, serving(latency) as web:
        settings = generated_settings(web, pages, strategy=strategy)
        timed = in_a_new_process(timed_crawl, Path(folder), settings)
        gap = web.take_log().least_gap_at_a_host
    rate = timed.status.pages / timed.seconds
    figures = f"{rate:9.0f}{timed.status.harvest:9.3f}{gap:9.3f} s"
    print(f"{strategy:14}{pages:7,}{latency:7.1f} s{figures}", flush=True)
    if gap < Settings.delay:
        raise SystemExit(f"A host was asked twice within the delay of {Settings.delay:g} s.")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.2, help="in seconds")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the pages")
    args = parser.parse_args()
    in_a_new_process(prepare)
    print(f"{'strategy':14}{'pages':>7}{'latency':>9}{'pages/s':>9}{'harvest':>9}{'least gap':>11}")
    for strategy, pages in PAGES.items():
        quick, slow = (crawl(strategy, int(pages * args.scale), wait) for wait in (0, args.latency))
        print(f"With latency, throughput is {slow / quick:.0%} of that without.")


if __name__ == "__main__":
    main()
