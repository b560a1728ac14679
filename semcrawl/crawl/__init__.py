"""The crawl: start reading at `loop`. `session` puts its parts together."""
