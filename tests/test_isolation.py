"""The suite's own guard. Each refusal comes before any packet is sent."""

import subprocess
import sys

import pytest


def test_only_loopback_is_allowed_here():
    sys.audit("socket.connect", None, ("127.0.0.2", 80))
    with pytest.raises(OSError, match="loopback only"):
        sys.audit("socket.connect", None, ("192.0.2.1", 80))
    with pytest.raises(OSError, match="loopback only"):
        sys.audit("socket.getaddrinfo", "site.test", 80, 0, 0, 0)


def test_processes_that_tests_start_are_guarded_too():
    probe = "import sys; sys.audit('socket.connect', None, ('192.0.2.1', 80))"
    done = subprocess.run([sys.executable, "-c", probe], capture_output=True, encoding="utf-8")
    assert "loopback only" in done.stderr
