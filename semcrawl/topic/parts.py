"""What a benchmark can switch off, to measure what it adds."""

from enum import StrEnum


class Part(StrEnum):
    WORDNET = "wordnet"
    TREE = "tree"
    NER = "ner"
    EMBEDDINGS = "embeddings"
    LEARNING = "learning"
