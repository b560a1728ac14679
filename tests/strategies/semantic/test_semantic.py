import json

import numpy as np
import pytest

from semcrawl.errors import InputError
from semcrawl.records import LINK_VECTOR_SIZE
from semcrawl.storage.lead import Lead, LinkEvidence, Outcome
from semcrawl.strategies.catalogue import make_strategy
from semcrawl.strategies.semantic.feedback import unpack
from semcrawl.strategies.semantic.online import OnlineLogistic
from semcrawl.strategies.semantic.scorer import SemanticScorer


def lead(url="http://a.test/x", via=1, distance=0, meaning=None, parent=0.9, **evidence):
    seen = {"parents": 1, "parent_scores": parent, "best_parent": parent, "in_main_text": 1}
    vector = b""
    if meaning is not None:
        vector = (
            np.random.default_rng(meaning).integers(-44, 45, LINK_VECTOR_SIZE, np.int8).tobytes()
        )
    return Lead(1, url, 1, distance, via, 0, 0, False, LinkEvidence(**seen | evidence), vector)


def prefers(scorer, better, worse):
    first, second = scorer.priorities([better, worse])
    return first > second


@pytest.mark.parametrize(
    "better",
    [
        {"target_match": 1},
        {"best_anchor_match": 1},
        {"block_match": 1},
        {"similarities": 4},
        {"parents": 3, "parent_scores": 2.7, "in_main_text": 3},
    ],
)
def test_the_prior_follows_the_ontology(better):
    assert prefers(SemanticScorer(), lead(**better), lead())


def test_the_prior_prefers_a_short_tunnel():
    assert prefers(SemanticScorer(), lead(distance=1), lead(distance=3))


@pytest.mark.parametrize("worse", [{"places": 1}, {"commonness": 0.6}])
def test_the_prior_doubts_places_and_everyday_words(worse):
    assert prefers(SemanticScorer(), lead(), lead(**worse))


def test_everyday_words_count_against_a_link_only_on_a_relevant_page():
    plain, common = SemanticScorer().priorities([lead(parent=0), lead(parent=0, commonness=0.6)])
    assert plain == common


def test_links_like_those_that_were_rewarded_gain_until_the_verdict_changes():
    scorer, followed = SemanticScorer(), lead(meaning=1)
    scorer.take(Outcome(followed, 1.0))
    assert scorer.feedback.centres()[-1] @ unpack([followed.vector])[0] > 1
    scorer.relearn([Outcome(followed, 0.0)], 1)
    assert scorer.feedback.centres()[-1] @ unpack([followed.vector])[0] < 0.1


def test_an_anchor_that_a_site_repeats_is_rewarded_once_even_across_a_resume():
    scorer, read_more = SemanticScorer(), Outcome(lead(meaning=1), 1.0)
    scorer.take(read_more)
    once = scorer.feedback.centres()
    resumed = SemanticScorer()
    resumed.restore(json.loads(json.dumps(scorer.state())))
    resumed.retake(read_more)
    for each in (scorer, resumed):
        each.take(read_more)
        assert np.array_equal(each.feedback.centres(), once)
        each.take(Outcome(lead(meaning=2), 1.0))
        assert not np.array_equal(each.feedback.centres(), once)


def test_it_learns_which_words_lead_to_relevant_pages_and_remembers():
    scorer = SemanticScorer()
    tempting, plain = lead(meaning=1, target_match=0.5), lead(meaning=2)
    assert prefers(scorer, tempting, plain)
    for _ in range(4):
        scorer.observe(tempting, 0.0)
        scorer.observe(plain, 1.0)
    assert prefers(scorer, plain, tempting)
    resumed = SemanticScorer()
    resumed.restore(json.loads(json.dumps(scorer.state())))
    assert prefers(resumed, plain, tempting)


def test_a_state_of_another_version_is_ignored():
    scorer = SemanticScorer()
    scorer.restore({"version": 99, "weights": ""})
    assert scorer.state() == SemanticScorer().state()


def test_a_model_of_format_1_keeps_its_weights_and_gains_the_new_features():
    names = ["constant", "target_match"]
    weights = np.zeros(2 * len(names) + 2 + LINK_VECTOR_SIZE)
    weights[1] = -3
    saved = OnlineLogistic(weights, np.ones(len(weights))).state()
    scorer = SemanticScorer()
    scorer.restore({"version": 1, "features": names} | saved)
    assert prefers(scorer, lead(), lead(target_match=1))
    assert prefers(scorer, lead(), lead(places=1))


def test_twin_predictors_let_a_feature_mean_different_things_by_source():
    scorer = SemanticScorer()
    for _ in range(150):
        for parent, context in [(0.9, 1), (0.9, 0), (0.1, 1), (0.1, 0)]:
            scorer.observe(lead(parent=parent, context_match=context), context == (parent > 0.5))
    assert prefers(scorer, lead(parent=0.9, context_match=1), lead(parent=0.9))
    assert prefers(scorer, lead(parent=0.1), lead(parent=0.1, context_match=1))


def test_a_template_link_teaches_less():
    def shift(in_main_text):
        scorer, link = SemanticScorer(), lead(meaning=1, in_main_text=in_main_text)
        probe = lead("http://b.test/", via=2, meaning=1)
        before = scorer.priorities([probe])[0]
        scorer.observe(link, 1.0)
        return scorer.priorities([probe])[0] - before

    assert 0 < shift(0) < shift(1)


def test_neighbours_in_a_directory_and_on_a_page_share_their_luck():
    scorer = SemanticScorer()
    for n in range(3):
        scorer.recall(f"http://a.test/good/{n}", 10, 1.0)
        scorer.recall(f"http://a.test/bad/{n}", 20, 0.0)
    assert prefers(scorer, lead("http://a.test/good/new"), lead("http://a.test/bad/new"))
    assert prefers(scorer, lead(via=10), lead(via=20))


def test_a_hosts_recent_history_counts_and_a_crowded_host_gives_way():
    scorer = SemanticScorer()
    histories = {"rising": [0, 0, 1, 1], "falling": [1, 1, 0, 0], "huge": [0, 0, 1, 1] * 50}
    for host, scores in histories.items():
        for score in scores:
            scorer.recall(f"http://{host}/", None, score)
    assert scorer.host_priority("rising") > scorer.host_priority("falling")
    assert scorer.host_priority("rising") > scorer.host_priority("huge")


def test_the_online_model_finds_the_true_weights():
    generator, truth = np.random.default_rng(0), np.array([2.0, -1.0, 0.0], np.float32)
    model = OnlineLogistic(np.zeros(3), np.full(3, 4.0))
    for features in generator.standard_normal((1500, 3), np.float32):
        model.update(features, generator.random() < 1 / (1 + np.exp(-features @ truth)), 1)
    assert model.weights == pytest.approx(truth, abs=0.5)


def test_lessons_that_are_learned_together_teach_the_same_as_one_by_one():
    generator = np.random.default_rng(1)
    eager, lazy = (OnlineLogistic(np.zeros(6), np.full(6, 2.0)) for _ in range(2))
    for features in generator.standard_normal((150, 6), np.float32):
        lesson = features, generator.random(), generator.random()
        eager.update(*lesson)
        lazy.update(*lesson)
        latest = eager.weights
        if generator.random() < 0.1:
            assert lazy.weights == pytest.approx(latest, abs=1e-4)
    restored = OnlineLogistic(np.zeros(6), np.ones(6))
    restored.restore(lazy.state(), range(6))
    assert restored.weights == pytest.approx(latest, abs=1e-4)


def test_an_unknown_strategy_gets_a_guess():
    with pytest.raises(InputError, match='Did you mean "shark"'):
        make_strategy("shak")
