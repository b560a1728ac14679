import ast

from semcrawl.facts import relations


def test_the_cache_depends_on_every_package_that_compiles_a_relation():
    sources = [relations._SOURCE / "facts" / name for name in ("properties.py", "cues.py")]
    imported = {
        node.module.split(".")[1]
        for source in sources
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("semcrawl.")
    }
    assert {name for name in imported if (relations._SOURCE / name).is_dir()} == set(
        relations._MADE_BY
    )
