"""Our run of spaCy's recognizer, held against spaCy's own."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.language import entities
from semcrawl.language.entities import Recognizer, recognize, recognize_names
from semcrawl.language.ner.excerpt import Excerpt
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


@given(st.lists(st.sampled_from(["so it goes on", "The", "Rome", "1911", "(b),", "\n", "", "é"])))
def test_an_excerpt_keeps_every_name_and_year_in_its_place(parts):
    text = " ".join(parts)
    excerpt = Excerpt(text)
    for word in ("Rome", "1911", "é"):
        found = [excerpt.in_source(*each.span()) for each in re.finditer(word, excerpt.text)]
        assert found == [each.span() for each in re.finditer(word, text)]


def test_names_are_found_with_the_prose_between_them_left_out():
    prose = "and then it rained for so long that nobody could leave the house or see the road"
    text = f"She flew to Conakry {prose} until Dr. Mary Smith came {prose} on 27 March 2014."
    assert "nobody" not in Excerpt(text).text
    names = [(text[start:end], label) for start, end, label in recognize_names(text)]
    assert names == [("Conakry", "GPE"), ("Mary Smith", "PERSON"), ("27 March 2014", "DATE")]


def test_endless_new_words_are_forgotten_and_change_nothing(monkeypatch):
    text = "".join(f"She moved to France with item q{n}x in a box.\n" for n in range(1000))
    expected = recognize(text)
    monkeypatch.setattr(entities, "MAX_REMEMBERED_WORDS", 200)
    forgetful = Recognizer()
    monkeypatch.setattr(entities, "load_recognizer", lambda: forgetful)
    assert recognize(text) == expected
    assert sum(text[start:end] == "France" for start, end, _ in expected) == 1000
    assert len(forgetful._rows) < 500
