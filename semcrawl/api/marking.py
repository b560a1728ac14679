"""Marking pages as relevant or not, for the next run to learn from."""

from semcrawl.storage.marks import save_mark

__all__ = ["save_mark"]
