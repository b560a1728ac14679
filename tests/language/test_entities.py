"""Our run of spaCy's recognizer, held against spaCy's own."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.language import entities
from semcrawl.language.entities import Recognizer, recognize
from semcrawl.language.ner.export import load_spacy_recognizer, recognizer_path
from semcrawl.language.ner.tokens import SpacyTokenizer

TEXTS = [
    "Dr. Amina Okafor of the World Health Organization flew to Conakry on 27 March 2014.",
    "The U.S. didn't send $4.5 million (about £3m) until last Tuesday, Reuters’ desk said.",
    "Between 1990-1995, St. Mary's Hospital in New York saw 40 COVID-19-like cases a week.",
    "Zoë Müller  and José Álvarez met at 10:30 a.m. in São Paulo; see https://x.example/a-b.",
    "The colour of the Royal Society of Chemistry's X is the Bank of England's favourite",
]


@pytest.fixture(scope="module")
def nlp():
    return load_spacy_recognizer()


@pytest.mark.slow
@pytest.mark.parametrize("text", [*TEXTS, " ".join(TEXTS)])
def test_the_entities_are_those_that_spacy_finds(nlp, text):
    expected = [(entity.start_char, entity.end_char, entity.label_) for entity in nlp(text).ents]
    assert expected and recognize(text) == expected


@pytest.mark.slow
def test_the_tokens_and_their_traits_are_spacys(nlp):
    tokenizer = SpacyTokenizer(json.loads((recognizer_path() / "rules.json").read_bytes()))
    words = " ".join(TEXTS).split()
    traits = [tokenizer.traits(token) for word in words for token in tokenizer.split(word)]
    expected = nlp.make_doc(" ".join(words)).to_array(["NORM", "PREFIX", "SUFFIX", "SHAPE"])
    assert traits == expected.tolist()


@given(st.lists(st.sampled_from(["Marie Curie", "in", " ", "\n", "(", "1911"]) | st.text()))
def test_entities_are_in_order_and_within_a_line(parts):
    text, reached = " ".join(parts), 0
    for start, end, _ in recognize(text):
        assert reached <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip() and "\n" not in text[start:end]
        reached = end


def test_endless_new_words_are_forgotten_and_change_nothing(monkeypatch):
    text = "".join(f"She moved to France with item q{n}x in a box.\n" for n in range(1000))
    expected = recognize(text)
    monkeypatch.setattr(entities, "MAX_REMEMBERED_WORDS", 200)
    forgetful = Recognizer()
    monkeypatch.setattr(entities, "load_recognizer", lambda: forgetful)
    assert recognize(text) == expected
    assert sum(text[start:end] == "France" for start, end, _ in expected) == 1000
    assert len(forgetful._rows) < 500
