"""Seed URLs from lists, bookmarks and search services."""
