"""The RDF index that follows the crawl's database."""
