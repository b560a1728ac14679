"""What holds for every page: it can be found, and what it points at exists."""

import re
import runpy
from functools import cache
from urllib.parse import unquote, urlsplit

from semcrawl.cli.main import build_parser
from tests.conftest import SHARED
from tests.docs.manual import DOCS, PAGES, ROOT, anchors, code, every_page, links

SOURCE = ROOT / "semcrawl"
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# Dask's, pip's, and that of Python's own build.
OTHER_FLAGS = {"--nthreads", "--memory-limit", "--dashboard-address", "--no-dashboard"}
OTHER_FLAGS |= {"--enable-optimizations"}


def leads_nowhere(link, page):
    parts = urlsplit(unquote(link))
    if parts.scheme:
        return False
    target = page.parent / parts.path if parts.path else page
    return not target.exists() or bool(parts.fragment and parts.fragment not in anchors(target))


@cache
def linked_pages(page):
    return {(page.parent / urlsplit(link).path).resolve() for link in links(page)} & set(PAGES)


def missing_paths(page):
    """Of scripts, and of what starts with a folder of the repository or of the package."""
    places = (ROOT, SOURCE, ROOT / "benchmarks")
    for piece in code(page):
        for path in re.findall(r"(?<![\w./-])[\w.-]+(?:/[\w.-]*)*", piece):
            if path.startswith("../shared/") and not SHARED.is_dir():
                continue  # a checkout need not have the reference data beside it
            top, slash, _ = path.partition("/")
            is_ours = slash and top[0] != "." and any((p / top).is_dir() for p in (ROOT, SOURCE))
            is_real = "NAME" not in path and not re.fullmatch(r"semcrawl/[\d.]+", path)
            exists = any((place / path).exists() for place in places)
            if (is_ours or path.endswith(".py")) and is_real and not exists:
                yield path


@cache
def flags_by_command():
    (commands,) = (a.choices for a in build_parser()._actions if isinstance(a.choices, dict))
    return {name: set(command._option_string_actions) for name, command in commands.items()}


def unknown_commands_and_flags(page):
    commands = flags_by_command()
    anywhere = set().union(*commands.values(), OTHER_FLAGS)
    if page.parent.name == "development":
        for file in ROOT.glob("benchmarks/*.py"):
            anywhere.update(FLAG.findall(file.read_text("utf-8")))
    for piece in code(page):
        piece = piece.partition(" #")[0]
        if call := re.search(r"(?:^|')semcrawl ([a-z]+)\b(.*)", piece):
            if call[1] not in commands:
                yield call[1]
            yield from set(FLAG.findall(call[2])) - commands.get(call[1], set())
        elif call := re.match(r"python (benchmarks/\w+\.py)(.*)", piece):
            script = (ROOT / call[1]).read_text("utf-8")
            yield from (flag for flag in FLAG.findall(call[2]) if flag not in script)
        elif piece.startswith("--") or piece.partition(" ")[0] in commands:
            yield from set(FLAG.findall(piece)) - anywhere


@every_page
def test_links_resolve(page):
    assert [link for link in links(page) if leads_nowhere(link, page)] == []


@every_page
def test_the_files_that_it_names_exist(page):
    assert list(missing_paths(page)) == []


@every_page
def test_the_commands_and_flags_that_it_names_exist(page):
    assert list(unknown_commands_and_flags(page)) == []


def test_a_stale_page_would_be_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# It's `here`\n[a](#its-here) [b](#there) ![c](gone.png) `crawl/loop.py` `crawl/gone.py`\n"
        "`--delay 1` `--hurry` `semcrawl fly`\n\n    semcrawl query --output a --delay 1",
        encoding="utf-8",
    )
    assert [link for link in links(page) if leads_nowhere(link, page)] == ["#there", "gone.png"]
    assert list(missing_paths(page)) == ["crawl/gone.py"]
    assert list(unknown_commands_and_flags(page)) == ["--delay", "--hurry", "fly"]


def test_every_page_is_in_its_index():
    top = ROOT / "README.md"
    indexes = {
        "guide": {top, DOCS / "guide/README.md"},
        "strategies": {DOCS / "reference/strategies.md"},
    }
    for page in DOCS.rglob("*.md"):
        for index in indexes.get(page.parent.name, {top}) - {page}:
            assert page in linked_pages(index), f"Link to {page.name} from {index}."


def test_measurements_stay_out_of_the_guide_and_the_reference():
    pages = [page for page in DOCS.rglob("*.md") if page.parent.name != "development"]
    assert [page.name for page in pages if re.search(r"bench\w*/", " ".join(code(page)))] == []


def test_the_pages_that_the_code_points_to_exist():
    files = [*SOURCE.rglob("*.py"), *ROOT.glob("benchmarks/*.py")]
    named = {path for f in files for path in re.findall(r"docs/[\w/-]+\.md", f.read_text("utf-8"))}
    assert named and [path for path in named if not (ROOT / path).exists()] == []


def test_the_command_reference_is_current(monkeypatch):
    monkeypatch.setenv("COLUMNS", "37")
    script = runpy.run_path(str(DOCS / "make_commands.py"))
    written = script["PAGE"].read_text("utf-8")
    assert written == script["reference"](), "Run `python docs/make_commands.py` and commit."
