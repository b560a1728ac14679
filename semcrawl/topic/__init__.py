"""The lexicon, mentions, page analysis and relevance."""
