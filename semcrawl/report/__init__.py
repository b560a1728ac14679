"""What is new, changed or gone in a crawl since some time, and the forms that this is told in."""

REPORT_FORMATS = ("text", "json", "atom", "html")
