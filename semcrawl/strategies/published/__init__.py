"""The crawlers of the literature, a file for each family. See docs/reference/strategies.md."""
