"""SPARQL and saved queries."""
