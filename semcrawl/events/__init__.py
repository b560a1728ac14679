"""Where and when pages say that a concept occurred, and how much."""
