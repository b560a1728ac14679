"""Concept linking on GSC+: python benchmarks/linking.py [dev]. Tune on dev only."""

import shlex
import subprocess
import sys

from judges import BENCH, PYTHON, SHARED


def main() -> int:
    gold = BENCH / "gold" / f"gsc-plus-{'dev' if 'dev' in sys.argv[1:] else 'test'}.jsonl"
    ontology = shlex.quote(str(SHARED / "ontologies" / "topics" / "hp.obo"))
    command = f"{PYTHON} -m semcrawl annotate --ontology {ontology} --root HP:0000118 --json"
    judge = [sys.executable, str(BENCH / "linkbench.py"), str(gold)]
    return subprocess.call([*judge, "--command", command + " {files}"])


if __name__ == "__main__":
    sys.exit(main())
