"""Throughput with and without latency, at the default delay, on the generated web.

python benchmarks/slow_hosts.py [--pages 20000] [--latency 0.2]

Analysis is replayed, so that waiting for hosts isn't hidden behind waiting for workers.
"""

import argparse
import tempfile
from pathlib import Path

from generated_web import serving
from replays import generated_settings, in_a_new_process, prepare, timed_crawl

from semcrawl.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--latency", type=float, default=0.2, help="in seconds")
    args = parser.parse_args()
    in_a_new_process(prepare)
    print(
        f"{'latency':>8}{'pages/s':>9}{'last half':>11}{'relevant':>10}{'least gap at a host':>21}"
    )
    rates, gaps = [], []
    for latency in (0, args.latency):
        with tempfile.TemporaryDirectory() as folder, serving(latency) as web:
            timed = in_a_new_process(timed_crawl, Path(folder), generated_settings(web, args.pages))
            gaps.append(web.take_log().least_gap_at_a_host)
        rates.append(timed.status.pages / timed.seconds)
        late = 1 / timed.seconds_a_page(args.pages / 2, args.pages)
        print(
            f"{latency:6.1f} s{rates[-1]:9.0f}{late:11.0f}{timed.status.harvest:10.0%}"
            f"{gaps[-1]:19.3f} s",
            flush=True,
        )
    print(f"With latency, throughput is {rates[1] / rates[0]:.0%} of that without.")
    if min(gaps) < Settings.delay:
        raise SystemExit(f"A host was asked twice within the delay of {Settings.delay:g} s.")


if __name__ == "__main__":
    main()
