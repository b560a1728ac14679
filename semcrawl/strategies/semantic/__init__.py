"""The default strategy for an ontology."""
