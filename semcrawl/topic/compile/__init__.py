"""An ontology or examples to a lexicon."""
