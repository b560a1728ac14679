import random
from collections import Counter

import pytest

from semcrawl.errors import InputError
from semcrawl.strategies.classifiers.catalogue import NAMES, make_classifier

CHOICES = [name + options for name in NAMES for options in ("", ":lsi=8", ":select=20")]


def documents(prefix, count, seed=0):
    """Bags of a class's own words and of words that both classes use."""
    chance = random.Random(f"{prefix}{seed}")
    own, common = ([f"{start}{n}" for n in range(12)] for start in (prefix, "common"))
    return [Counter(chance.choices(own, k=12) + chance.choices(common, k=8)) for _ in range(count)]


def trained(choice, wanted, unwanted):
    classifier = make_classifier(choice)
    classifier.fit([*wanted, *unwanted], [True] * len(wanted) + [False] * len(unwanted))
    return classifier


@pytest.mark.parametrize("choice", CHOICES)
def test_new_documents_are_told_apart_though_one_class_is_small(choice):
    classifier = trained(choice, documents("fever", 8), documents("ferry", 48))
    chances = classifier.probabilities(documents("fever", 20, 1) + documents("ferry", 20, 1))
    assert sum(chance >= 0.5 for chance in chances[:20]) >= 12
    assert sum(chance >= 0.5 for chance in chances[20:]) <= 3
    assert all(0 <= chance <= 1 for chance in chances)


@pytest.mark.parametrize("choice", CHOICES)
def test_a_document_with_no_known_word_is_neutral_but_not_accepted(choice):
    classifier = trained(choice, documents("fever", 4), documents("ferry", 4))
    known = documents("fever", 1, 1)
    *blanks, last = classifier.probabilities([{}, {"unheard": 3}, {"fever0": 0}, *known])
    assert all(0.45 < chance < 0.5 for chance in blanks)
    assert [last] == pytest.approx(classifier.probabilities(known))


@pytest.mark.parametrize("choice", CHOICES)
def test_the_smallest_training_sets_give_probabilities(choice):
    for wanted, unwanted in [({}, {}), ({"a": 1}, {}), ({"a": 1}, {"a": 1}), ({"a": 1}, {"b": 2})]:
        chances = trained(choice, [wanted], [unwanted]).probabilities([{}, {"a": 1}, {"b": 0.1}])
        assert all(0 <= chance <= 1 for chance in chances)


@pytest.mark.parametrize("name", NAMES)
def test_the_order_of_a_bags_words_changes_nothing(name):
    sets = documents("fever", 6), documents("ferry", 6), documents("fever", 3, 1)
    turned = [[dict(reversed(words.items())) for words in each] for each in sets]
    first, second = (trained(name, *each[:2]).probabilities(each[2]) for each in (sets, turned))
    assert first == second


def test_selection_drops_the_words_that_say_least():
    sets = documents("fever", 30), documents("ferry", 30)
    common = [Counter(f"common{n}" for n in range(12))]
    (neutral,) = trained("linear-svm", *sets).probabilities([{}])
    assert trained("linear-svm:select=20", *sets).probabilities(common) == [neutral]
    assert trained("linear-svm", *sets).probabilities(common) != [neutral]


def test_lsi_joins_words_that_occur_together():
    # A tree on words asks only for "mosquito", or for a word of the other class.
    wanted = [{"malaria": 1, "mosquito": 1}] * 3 + [{"nets": 1, "mosquito": 1}] * 3
    unwanted = [{"ferry": 1, "quay": 1}] * 6
    plain, latent = (
        trained(choice, wanted, unwanted).probabilities([{"nets": 1}])[0]
        for choice in ("decision-tree", "decision-tree:lsi=2")
    )
    assert plain < 0.5 < latent


def test_entities_and_concepts_are_features_only_when_asked_for():
    words, text = Counter(visit=1), "Barack Obama visited Kenya."
    assert make_classifier("knn").features(words, text, ["Malaria"]) == words
    features = make_classifier("knn:entities,concepts").features(words, text, ["Malaria"])
    assert {"visit", "concept:Malaria", "type:PERSON", "GPE:kenya"} <= features.keys()
    assert words == Counter(visit=1)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("linear-smv", 'Did you mean "linear-svm"'),
        ("knn:k=3", "It has: lsi, select, entities, concepts"),
        ("cosine:lsi=-1", "a whole number"),
    ],
)
def test_a_wrong_choice_is_explained(choice, message):
    with pytest.raises(InputError, match=message):
        make_classifier(choice)
