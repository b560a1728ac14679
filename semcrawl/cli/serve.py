"""Explore a crawl in the browser, and answer SPARQL at /sparql."""

import argparse
import os
import sys
import time
from contextlib import suppress

from semcrawl.cli.flags import add_crawl_flag, given_folder
from semcrawl.errors import InputError
from semcrawl.settings import parse_duration


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    parser.add_argument(
        "--port", type=int, default=8642, metavar="N", help="0 for any (default: %(default)s)"
    )
    parser.add_argument(
        "--timeout",
        default="30s",
        metavar="TIME",
        help="stop a SPARQL query after this long (default: %(default)s)",
    )
    parser.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="let a SPARQL editor at this address read /sparql (repeatable)",
    )


def execute(args: argparse.Namespace) -> int:
    import webbrowser

    from semcrawl.api.searching import prepare_index
    from semcrawl.threads import ThreadPool
    from semcrawl.ui.access import Secret
    from semcrawl.ui.server import serving

    timeout = parse_duration(args.timeout)
    if timeout <= 0:
        raise InputError("--timeout must be more than 0.")
    folder, secret = given_folder(args), Secret()
    with (
        serving(folder, args.port, timeout, args.allow_origin, secret) as url,
        suppress(KeyboardInterrupt),
    ):
        print(f"Serving at {url} until you press Ctrl-C.")
        print(f"SPARQL endpoint: {url}sparql (a query may take {timeout:g} s)")
        print(f"\nOpen this in your browser:\n  {url}?secret={secret.value}\n", flush=True)
        background = ThreadPool()
        background.submit(prepare_index, folder)
        if sys.stdout.isatty() and _has_desktop():
            background.submit(webbrowser.open, f"{url}?secret={secret.ticket()}")
        while True:
            time.sleep(3600)  # on Windows, Ctrl-C ends a sleep but no other wait
    return 0


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    signs = {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    return sys.platform in ("win32", "darwin") or not signs.isdisjoint(os.environ)
