"""Mentions to a page's score, and to its links' evidence."""
