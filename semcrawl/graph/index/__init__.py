"""The RDF store and the saved queries' tables, which follow the crawl's database."""
