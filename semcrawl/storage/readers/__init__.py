"""Typed reads of a crawl's database, a file for each subject."""
