"""Terms that the crawl found and the ontology lacks."""
