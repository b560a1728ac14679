"""Sets semcrawl up in the folder .venv, using nothing but Python.

python start.py         then crawl the example site and query it
python start.py test    then run the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")


def run(*arguments: str) -> None:
    status = subprocess.call([str(PYTHON), "-m", *arguments], cwd=ROOT)
    if status:
        sys.exit(status)


def install(requirement: str) -> None:
    """Does nothing if this was installed before and setup.cfg is the same."""
    digest = hashlib.sha256(requirement.encode() + (ROOT / "setup.cfg").read_bytes()).hexdigest()
    done = ENVIRONMENT / f"installed-{digest[:16]}"
    if done.exists():
        return
    print("Installing semcrawl in .venv, which takes a few minutes.", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run("pip", "install", "--quiet", "--editable", requirement)
    done.touch()


def main(arguments: list) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("semcrawl needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install(".[test]")
        run("semcrawl", "setup")  # the tests themselves may reach nothing but loopback
        run("pytest", *arguments[1:])
    elif arguments:
        sys.exit(__doc__)
    else:
        install(".")
        run("semcrawl", "demo")
        activate = r".venv\Scripts\activate" if os.name == "nt" else "source .venv/bin/activate"
        print(f"\nTo type those commands, first enter: {activate}")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
