"""Does what docs/guide/outbreaks.md says, and opens the files that the analyst ends up with."""

import csv
import re
import shlex
import subprocess
from contextlib import ExitStack

import pytest

from tests.cli.terminal import command
from tests.commands import COMMAND
from tests.docs.manual import text
from tests.docs.test_tutorial import assert_shows

pytestmark = pytest.mark.slow

FILES = {"txt": "outbreaks.txt", "md": "clinic.md", "csv": "marks.csv"}


def start_site(servers, arguments):
    """In place of the one before. Returns its port."""
    servers.close()
    server = subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, encoding="utf-8")
    servers.enter_context(server)
    servers.callback(server.kill)
    return re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1]


def columns(file, *names):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return {tuple(row[name] for name in names) for row in csv.DictReader(stream)}


def test_the_analysts_week(here, inline_workers):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", text("guide/outbreaks.md"), re.M | re.S)
    port, printed = "0", ""
    with ExitStack() as servers:
        for kind, written in blocks:
            block = written.replace("8000", port)
            if kind in FILES:
                (here / FILES[kind]).write_text(block, encoding="utf-8")
            elif kind == "text":
                assert_shows(printed, block)
            else:
                for _, *arguments in map(shlex.split, block.splitlines()):
                    if arguments[0] == "demo":
                        port = start_site(servers, arguments)
                    else:
                        printed = command(*arguments)[0]

    pages = {url.rpartition("/")[2] for (url,) in columns(here / "pages.csv", "url")}
    assert {"dengue.html", "cholera.html", "west-nile.html", "clinic.md"} <= pages
    assert not {"football.html", "diabetes.html", "cholera-africa.html"} & pages
    places = columns(here / "events.csv", "what", "place", "date")
    assert {("dengue", "Brazil", "2024"), ("dengue", "Haiti", "")} <= places
    assert not {"West Nile", "Meadow", "Soho"} & {where for _, where, _ in places}
    assert columns(here / "brazil.csv", "country") == {("Brazil",)}
    facts = columns(here / "facts.csv", "subject", "property", "object")
    assert ("dengue", "has symptom", "joint pain") in facts

    new_places = columns(here / "new-events.csv", "what", "place", "date")
    assert ("cholera", "Kenya", "2022-10") in new_places - places
    assert ("dengue", "Brazil", "2024") not in new_places
    report = (here / "week.html").read_text("utf-8")
    assert "Cholera returns to East Africa" in report and "<svg" in report
    assert "/sport/football.html" not in command("export", "--format", "csv")[0]
