"""Writing a crawl out to a file, or handing over its pages."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO, cast

from semcrawl.api.since import Since, narrowed
from semcrawl.errors import InputError
from semcrawl.graph.export.corpus import CorpusPage, read_corpus
from semcrawl.graph.export.destination import destination, folder_of, format_for
from semcrawl.graph.export.formats import export
from semcrawl.storage.folder import CrawlFolder

_ENDINGS = {
    ".ttl": "turtle",
    ".jsonld": "jsonld",
    ".rdf": "rdfxml",
    ".owl": "owl",
    ".xml": "rdfxml",
    ".nq": "nquads",
    ".passages.jsonl": "passages",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".warc": "warc",
    ".warc.gz": "warc",
}


def export_crawl(
    folder: CrawlFolder,
    output: str | None,
    *,
    format: str | None,
    all_pages: bool,
    since: Since = None,
) -> None:
    """To a file, whose name may give the format, or else to standard output."""
    folder.require_crawl()
    format = format or format_for(output, _ENDINGS) or "turtle"
    compress, beside = not (output or "").lower().endswith(".warc"), folder_of(output)
    with narrowed(folder, since) as part, destination(output, folder) as stream:
        if format == "warc" and stream.isatty():
            raise InputError("A WARC archive is not text. Add --output crawl.warc.gz.")
        export(part, format, stream, all_pages=all_pages, compress=compress, beside=beside)


def export_to_temporary(
    folder: CrawlFolder, format: str, all_pages: bool = False, since: Since = None
) -> BinaryIO:
    """Ready to be read, and deleted when it is closed. So a failure sends nothing."""
    with narrowed(folder, since) as part, ExitStack() as on_failure:
        stream = cast(BinaryIO, on_failure.enter_context(TemporaryFile()))  # a wrapper on Windows
        export(part, format, stream, all_pages=all_pages)
        stream.seek(0)
        on_failure.pop_all()
    return stream


def pages(folder: CrawlFolder, all_pages: bool, since: Since = None) -> Iterator[CorpusPage]:
    """From one view of the crawl, which is held until the last page or until it is dropped."""
    with narrowed(folder, since) as part, part.reading() as db:
        yield from read_corpus(db, all_pages)
