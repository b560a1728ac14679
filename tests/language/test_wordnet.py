import random

import pytest

from semcrawl.language import wordnet as wn
from semcrawl.language.wordnet_index import nltk_reader


@pytest.fixture(scope="module")
def wordnet():
    return wn.load_wordnet()


def test_a_synset_is_found_by_name_or_by_any_of_its_keys(wordnet):
    virus = wordnet.find("computer_virus%1:10:00::")
    assert virus is wordnet.find("Virus.n.03") is wordnet.find("virus%1:10:00::")
    assert virus.name() == "virus.n.03"
    assert virus.definition().startswith("a software program") and '"' not in virus.definition()


def test_senses_come_commonest_first_with_those_of_the_base_form(wordnet):
    senses = wordnet.senses("Dogs", "n")
    assert [(s.key(), s.count()) for s in senses[:2]] == [
        ("dog%1:05:00::", 42),
        ("dog%1:18:01::", 0),
    ]


@pytest.mark.parametrize(
    "sense", ["virus.n.00", "virus.n.09", "virus.v.01", "virus%1:99:00::", "virus%", "%", "", "a.b"]
)
def test_a_sense_that_wordnet_lacks_is_none(wordnet, sense):
    assert wordnet.find(sense) is None


@pytest.mark.slow
def test_the_index_answers_as_nltk_does(wordnet):
    nltk, chance = nltk_reader(), random.Random(0)
    for part in "nvar":
        words = chance.sample(list(wordnet.words(part)), 150)
        irregular = list(wordnet.exceptions(part))[::25]
        for word in [*words, *irregular, *(w + e for w in words[:30] for e in ("s", "ed", "er"))]:
            assert wordnet.bases(word, part) == nltk._morphy(word, part)
        for word in words:
            theirs = {lemma.key(): lemma for lemma in nltk.lemmas(word, part)}
            ours = {lemma.key(): lemma for lemma in wordnet.lemmas(word, part)}
            assert list(ours) == list(theirs)
            for key, lemma in ours.items():
                synset, same = lemma.synset(), theirs[key].synset()
                assert wordnet.find(key) is wordnet.find(same.name()) is synset
                for field in ("pos", "lexname", "definition", "examples", "lemma_names"):
                    assert getattr(synset, field)() == getattr(same, field)()
                above = sorted(same.hypernyms() + same.instance_hypernyms())
                assert [s.name() for s in wn.broader(synset)] == [s.name() for s in above]
                derived = [each.derivationally_related_forms() for each in (lemma, theirs[key])]
                assert [form.key() for form in derived[0]] == [form.key() for form in derived[1]]
