"""Everything that semcrawl raises on purpose. Each message is written for the user to read."""


class SemcrawlError(Exception):
    """The base of the tree: the command line prints the message and exits with status 1."""


class InputError(SemcrawlError):
    """A setting, a seed or a file given by the user can't be used."""


class OntologyError(InputError):
    """An ontology can't be read, or lacks what was asked of it."""


class QueryError(InputError):
    """A SPARQL query is wrong, refused, or ran out of time."""


class SetupError(SemcrawlError):
    """Language data or a helper program is missing and can't be had."""


class CrawlError(SemcrawlError):
    """A crawl folder can't be used, or the crawl can't go on."""


class BusyError(CrawlError):
    """Another process is writing to the crawl folder."""


class WriteError(SemcrawlError):
    """A file could not be written."""


class AnalysisError(SemcrawlError):
    """One page could not be analysed: its worker died, hung or raised. Others still can."""
