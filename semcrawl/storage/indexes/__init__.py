"""The SQLite files in `index/`, which follow the crawl's database and can be deleted."""
