"""What `--help` must know of output, and so what loads no library."""

from semcrawl.graph import DEFAULT_TIMEOUT, EXPORT_FORMATS, RESULT_FORMATS
from semcrawl.graph.safe_text import printable
from semcrawl.report import REPORT_FORMATS

__all__ = ["DEFAULT_TIMEOUT", "EXPORT_FORMATS", "REPORT_FORMATS", "RESULT_FORMATS", "printable"]
