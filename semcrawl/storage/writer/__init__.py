"""The one writer of a crawl's database, with a part for each group of tables."""
