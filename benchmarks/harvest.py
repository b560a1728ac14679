"""Harvest of a suite's crawls, with everything on or with one part off at a time.

python benchmarks/harvest.py [--suite NAME] [--start near] [--without PART...]
"""

import argparse
import shlex
from pathlib import Path
from statistics import mean

from judges import FLAGS, PYTHON, SEMCRAWL, judge, topics_of, web_of
from run_without import PARTS

RUN_WITHOUT = shlex.quote(str(Path(__file__).with_name("run_without.py")))
STARTS = ("near", "far")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", nargs="+", choices=PARTS, default=[None])
    parser.add_argument("--suite", choices=["ontology", "more-wikis", "sites"], default="ontology")
    parser.add_argument("--start", nargs="+", choices=STARTS, default=STARTS)
    args = parser.parse_args()
    topics = topics_of(args.suite)
    print(f"{'/'.join(args.start):20}", *(f"{name:11}" for name in topics), "mean")
    for part in args.without:
        command = f"{PYTHON} {RUN_WITHOUT} {part} {FLAGS}" if part else SEMCRAWL
        print(f"{f'without {part}' if part else 'default':20}", end=" ")
        harvests = []
        for topic in topics.values():
            web = web_of(topic)
            own = [judge(web, topic, start, command)["harvest"] for start in args.start]
            harvests += own
            print(f"{'/'.join(f'{each:.2f}' for each in own):11}", end=" ", flush=True)
        print(f"{mean(harvests):.3f}")


if __name__ == "__main__":
    main()
