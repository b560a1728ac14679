"""A topic on pages in other languages than English, and from an ontology that has no English."""
