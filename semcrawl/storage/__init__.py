"""The crawl folder: its schema, its migrations and every SQL statement on it."""
