"""The `semcrawl` command: picks a subcommand, and turns every expected failure into one message."""

import argparse
import io
import logging
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from semcrawl.api.formats import printable
from semcrawl.cli import INTERRUPTED
from semcrawl.errors import SemcrawlError
from semcrawl.garbage import rare_collections, skip_last_collections
from semcrawl.libraries import loading_error
from semcrawl.version import VERSION

# Each is a module of this package with `add_arguments` and `execute`, which imports what it needs.
COMMANDS = (
    "run",
    "add",
    "query",
    "export",
    "serve",
    "search",
    "status",
    "explain",
    "check",
    "init",
    "annotate",
    "suggest",
    "review",
    "mark",
    "reject",
    "merge",
    "accept",
    "corrections",
    "rescore",
    "refresh",
    "update",
    "report",
    "strategies",
    "compare",
    "demo",
    "setup",
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="semcrawl",
        description="Crawl the web for the topic of an ontology, and query the harvest in SPARQL.",
        epilog="New here? Try `semcrawl demo`, then `semcrawl run --ontology health.owl`.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"semcrawl {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"semcrawl.cli.{name}")
        summary = module.__doc__
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser


def _with_minus_words(argv: Sequence[str] | None) -> list[str]:
    """In `search cancer -lung`, a space in front keeps argparse from taking a word for a flag."""
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] != ["search"]:
        return words
    return [re.sub(r"^-(?!-|h$)", " -", word) for word in words]


@rare_collections()
def main(argv: Sequence[str] | None = None, *, transport: object = None) -> int:
    """`transport` replaces HTTP, so that tests can run the commands with no network."""
    _write_any_text()
    if argv is None:  # the process is the command's own
        skip_last_collections()
    # Our matrices are small, and threads that spin between them take cores from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = build_parser()
    args = parser.parse_args(_with_minus_words(argv), argparse.Namespace(transport=transport))
    if "execute" not in args:
        parser.print_help()
        return 2
    logger, notices = logging.getLogger("semcrawl"), _Notices()
    logger.setLevel(logging.INFO)
    logger.addHandler(notices)
    try:
        with _undisguised_interrupts():
            status: int = args.execute(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # `semcrawl query ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        _say("Interrupted.")
        return INTERRUPTED
    except SemcrawlError as error:
        _say(f"semcrawl: {error}")
    except ImportError as error:
        _say(f"semcrawl: {loading_error(error)}")
    except OSError as error:
        _say(
            f"semcrawl: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"
        )
    finally:
        logger.removeHandler(notices)
    return 1


@contextmanager
def _undisguised_interrupts() -> Iterator[None]:
    """A library that is being imported may turn Ctrl-C into an error of its own."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    was_pressed = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal was_pressed
        was_pressed = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        if was_pressed:
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def _say(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)


def _write_any_text() -> None:
    """On Windows, a pipe would get the ANSI code page, and fail on the first Greek letter."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
