"""The architecture page describes the code as it is."""

import re
from operator import attrgetter
from pkgutil import resolve_name

from tests.docs.manual import ROOT, text
from tests.test_layers import DEPTH

PAGE = text("development/architecture.md")


def test_each_step_of_the_diagram_names_code_that_exists():
    diagram = PAGE.partition("```text")[2].partition("```")[0]
    steps = dict(re.findall(r"^\| (\d+) \| (.*?) \|", PAGE, re.MULTILINE))
    assert sorted(re.findall(r"\((\d+)\)", diagram), key=int) == list(steps)
    assert all(re.match(r"`[\w.]+` in `", place) for place in steps.values())
    for name, file in re.findall(r"`([\w.]+)` in `([\w/]+)\.py`", PAGE):
        assert attrgetter(name)(resolve_name(f"semcrawl.{file.replace('/', '.')}"))


def test_the_packages_are_listed_in_the_order_of_their_imports():
    table = PAGE.partition("| Package |")[2].partition("\n\n")[0]
    rows = [re.findall(r"`(\w+)/`", row.split("|")[1]) for row in table.splitlines()[2:]]
    depths = [DEPTH[name] for row in rows for name in row]
    assert depths == sorted(depths)
    assert all(len({DEPTH[name] for name in row}) == 1 for row in rows)
    packages = {file.parent.name for file in ROOT.glob("semcrawl/*/__init__.py")}
    assert {name for row in rows for name in row} == packages
