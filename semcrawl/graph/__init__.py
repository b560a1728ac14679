"""The RDF index, queries and exports."""

# Here, so that the commands can show them without importing Oxigraph.
DEFAULT_TIMEOUT = 120.0
RESULT_FORMATS = ("table", "csv", "tsv", "json", "turtle")
EXPORT_FORMATS = (
    *("turtle", "jsonld", "rdfxml", "nquads", "owl"),
    *("jsonl", "passages", "csv", "warc"),
)
