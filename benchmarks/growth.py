"""What grows between a crawl of 10,000 pages and one of 100,000, on the generated web.

python benchmarks/growth.py [--pages 100000] [--folder DIR] [--no-queries]

Analysis is replayed (see replays.py); the requests, the folder and the index are real.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generated_web import ONTOLOGY, Web, serving
from query_times import measure
from replays import generated_settings, in_a_new_process, prepare, size_of, timed_crawl

PAGES_OF_A_RESUME = 300


def crawl(web: Web, folder: Path, pages: int) -> tuple[float, float]:
    """Returns the seconds for a page: over the whole crawl, and over its last half."""
    timed = in_a_new_process(timed_crawl, folder, generated_settings(web, pages, delay=0))
    log, status = web.take_log(), timed.status
    whole, late = timed.seconds / status.pages, timed.seconds_a_page(pages / 2, pages)
    print(
        f"{status.pages:,} pages ({status.relevant:,} relevant) from {len(log.by_host):,} hosts, "
        f"leaving {status.queued:,} URLs in the frontier\n"
        f"  time per page       {whole * 1000:.2f} ms; {late * 1000:.2f} ms in the last half\n"
        f"  CPU per page        {timed.cpu_seconds / status.pages * 1000:.2f} ms\n"
        f"  peak memory         {timed.peak_bytes / 1e6:.0f} MB\n"
        f"  longest stall       {log.longest_silence:.2f} s with no request\n"
        f"  disk per page       {size_of(folder) / status.pages / 1000:.1f} kB"
    )
    return whole, late


def resume(web: Web, folder: Path, pages: int) -> None:
    began, budget = time.monotonic(), str(pages + 10)
    command = [sys.executable, "-m", "semcrawl", "run", "--crawl", folder, "--max-pages", budget]
    command += ["--workers", "2"]  # these are real ones
    subprocess.run(command, check=True, capture_output=True)
    print(f"`semcrawl run` resumes: first request after {web.take_log().times[0] - began:.1f} s")
    for strategy in ("breadth-first", "semantic"):
        began, pages = time.monotonic(), pages + PAGES_OF_A_RESUME
        settings = {"ontology": ONTOLOGY, "max_pages": pages, "strategy": strategy}
        in_a_new_process(timed_crawl, folder, settings)
        log = web.take_log()
        print(
            f"All ranked again for {strategy}: first request after {log.times[0] - began:.1f} s, "
            f"longest stall {log.longest_silence:.2f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000, help="of the larger crawl")
    parser.add_argument("--folder", type=Path, help="a new folder in which to keep that crawl")
    parser.add_argument("--no-queries", action="store_true", help="only crawl and resume")
    args = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    in_a_new_process(prepare)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.folder or Path(scratch, "large")
        with serving() as web:
            small = crawl(web, Path(scratch, "small"), args.pages // 10)
            large = crawl(web, folder, args.pages)
            whole, late = (after / before - 1 for before, after in zip(small, large, strict=True))
            print(f"Time per page grows by {whole:+.0%}; between the last halves, by {late:+.0%}")
            resume(web, folder, args.pages)
        if not args.no_queries:
            measure(folder)


if __name__ == "__main__":
    main()
