import argparse
import codecs
import gzip
import subprocess
import sys

import pytest

from semcrawl.cli import export, query
from semcrawl.errors import InputError, QueryError


@pytest.fixture
def run(folder, capsys):
    def command(module, *arguments):
        parser = argparse.ArgumentParser()
        module.add_arguments(parser)
        args = parser.parse_args(["--crawl", str(folder.path), *map(str, arguments)])
        assert module.execute(args) == 0
        return capsys.readouterr()

    return command


def test_query_alone_lists_the_saved_queries(run):
    assert "The best relevant pages." in run(query).out


@pytest.mark.slow
def test_query_prints_a_table_or_says_there_is_nothing(run):
    assert "0.600  Lungs  http://other.test/" in run(query, "top-pages", "--concept", "asthma").out
    assert run(query, "top-pages", "--concept", "gout").err == "No results.\n"


@pytest.mark.slow
def test_csv_has_a_bom_in_a_file_only(run, tmp_path):
    run(query, "who", "--output", tmp_path / "who.CSV")
    piped = run(query, "who", "--format", "csv").out
    assert (tmp_path / "who.CSV").read_bytes() == codecs.BOM_UTF8 + piped.encode()
    assert piped.startswith("name,type,pages\r\n")


@pytest.mark.slow
def test_a_failed_query_keeps_the_existing_file(run, tmp_path):
    file = tmp_path / "kept.ttl"
    file.write_text("precious")
    with pytest.raises(QueryError):
        run(query, "top-pages", "--output", file)
    assert file.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.ttl", b"@prefix"), ("a.owl", b"<?xml"), ("a.jsonl", b'{"iri"'), ("a.warc", b"WARC/1.1")],
)
def test_export_takes_its_format_from_the_name(run, tmp_path, name, start):
    run(export, "--output", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_export_compresses_a_warc_gz(run, tmp_path):
    run(export, "--output", tmp_path / "a.warc.gz")
    assert gzip.decompress((tmp_path / "a.warc.gz").read_bytes()).startswith(b"WARC/1.1")


def test_a_bad_output_is_explained(run, folder, tmp_path):
    for output, message in [
        (tmp_path / "a.xlsx", "Give --format"),
        (tmp_path / "no" / "a.ttl", "there is no folder"),
        (folder.ontology, "part of the crawl"),
    ]:
        with pytest.raises(InputError, match=message):
            run(export, "--output", output)


@pytest.mark.slow
def test_the_commands_import_nothing_heavy_until_they_run():
    script = "import sys, semcrawl.cli.query, semcrawl.cli.export; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pyoxigraph", "rdflib", "rich", "filelock"} & set(loaded)
