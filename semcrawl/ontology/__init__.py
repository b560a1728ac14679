"""Ontology files to a concept tree."""
