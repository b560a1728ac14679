"""What a crawl would make of an ontology."""
