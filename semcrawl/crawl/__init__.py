"""The loop, frontier, politeness, store and workers."""
