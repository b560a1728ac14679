"""A first ontology."""
