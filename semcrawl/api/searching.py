"""Searching the pages by words and concepts."""

from semcrawl.search.searching import Results, prepare_index, search

__all__ = ["Results", "prepare_index", "search"]
