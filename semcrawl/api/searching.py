"""Searching the pages by words and concepts."""

from semcrawl.search.index import prepare_index
from semcrawl.search.searching import Results, search

__all__ = ["Results", "prepare_index", "search"]
