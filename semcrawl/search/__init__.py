"""Search over a crawl's pages, by words and by concepts."""
