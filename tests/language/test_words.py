import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.language.sentences import Sentences, lead_start
from semcrawl.language.words import fold, stem, tokenize


@pytest.mark.parametrize(
    "pair",
    "tumour/tumor odours/odors diarrhoea/diarrhea haemorrhage/hemorrhage oedema/edema "  # noqa: SIM905
    "fibre/fiber immunisation/immunization analysed/analyzed sulphur/sulfur Café/cafe".split(),
)
def test_spellings_of_a_word_fold_together(pair):
    assert len(set(map(fold, pair.split("/")))) == 1


@pytest.mark.parametrize("pair", ["four/for", "tour/tor", "shoe/she", "poet/pet", "hour/hor"])
def test_different_words_stay_apart(pair):
    assert len(set(map(fold, pair.split("/")))) == 2


@pytest.mark.parametrize(
    "pair",
    ["hypoplasia/hypoplastic", "stenosis/stenotic", "ventricle/ventricular", "atrophy/atrophic"],
)
def test_derivations_share_a_stem(pair):
    assert len(set(map(stem, pair.split("/")))) == 1


@given(st.text())
def test_tokens_are_slices_of_the_text(text):
    tokens = tokenize(text)
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == tokens.texts


def test_sentences_survive_abbreviations():
    text = "Dr. Snow found E. coli there. It was 1854!\nA heading"
    sentences = Sentences(text)
    found = [text[slice(*sentences.around(at, at + 1))] for at in (18, 33, 45)]
    assert found == ["Dr. Snow found E. coli there.", "It was 1854!", "A heading"]


def test_the_lead_is_the_first_prose():
    text = "From the archive\nShare | Print\nCholera is an infection of the gut. It kills."
    assert text[lead_start(text) :].startswith("Cholera")
