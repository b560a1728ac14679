"""Runs semcrawl as a user does."""

import subprocess
import sys

COMMAND = [sys.executable, "-m", "semcrawl"]


def semcrawl(*arguments, cwd=None, status=0, env=None):
    """The finished process. It must exit with `status`, and never with a traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=env,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done
