"""Start, steer and explore crawls in the browser, and answer SPARQL at /sparql."""

import argparse
import os
import sys
import time
from contextlib import suppress

from semcrawl.cli.flags import add_crawl_flag, given_folder
from semcrawl.errors import InputError
from semcrawl.settings import DEFAULT_FOLDER, parse_duration

_USUAL_PORT = 8642


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    parser.add_argument(
        "--start", action="store_true", help="open the start page, even if there is a crawl"
    )
    parser.add_argument("--port", type=int, metavar="N", help=f"0 for any (default: {_USUAL_PORT})")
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

    from semcrawl.api import workspace
    from semcrawl.api.searching import prepare_index
    from semcrawl.threads import ThreadPool
    from semcrawl.ui.access import Secret
    from semcrawl.ui.server import is_taken, serving

    timeout = parse_duration(args.timeout)
    if timeout <= 0:
        raise InputError("--timeout must be more than 0.")
    folder, secret = given_folder(args), Secret()
    is_begun = workspace.is_begun(folder)
    port = _USUAL_PORT if args.port is None else args.port
    if args.port is None and (args.start or not is_begun) and is_taken(port):
        port = 0  # the start page was opened twice. A program that wants a crawl must find its port
    with (
        serving(folder, port, timeout, args.allow_origin, secret) as url,
        suppress(KeyboardInterrupt),
    ):
        print(f"Serving at {url} until you press Ctrl-C.")
        print(f"SPARQL endpoint: {url}sparql (a query may take {timeout:g} s)")
        if is_begun and not folder.has_crawl():
            print(f"The crawl in {folder.path} is getting ready. The page waits for it.")
        elif not is_begun and args.crawl != DEFAULT_FOLDER:
            print(f"There is no crawl in {folder.path} yet, so the start page is shown.")
        page = f"{url}{'start' if args.start else ''}?secret="
        print(f"\nOpen this in your browser:\n  {page}{secret.value}\n", flush=True)
        background = ThreadPool()
        background.submit(prepare_index, folder)
        if sys.stdout.isatty() and _has_desktop():
            background.submit(webbrowser.open, page + secret.ticket())
        while True:
            time.sleep(3600)  # on Windows, Ctrl-C ends a sleep but no other wait
    for running in workspace.Workspace(folder).with_jobs():
        print(f"The crawl in {running.path} goes on. To pause it, open the page again.")
    return 0


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    signs = {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    return sys.platform in ("win32", "darwin") or not signs.isdisjoint(os.environ)
