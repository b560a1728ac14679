"""spaCy, WordNet and embeddings."""
