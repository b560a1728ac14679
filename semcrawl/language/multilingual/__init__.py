"""Languages other than English: their words, and what those mean in English."""
