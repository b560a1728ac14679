from semcrawl.ontology.model import Concept
from semcrawl.topic.branches import select_nodes
from semcrawl.topic.sampling import stable_sample

NAMES = [f"urn:x:{number}" for number in range(1000)]


def test_one_more_item_seldom_changes_a_sample_and_order_never_does():
    sample = stable_sample(NAMES, 100, str)
    assert stable_sample(reversed(NAMES), 100, str) == sample
    edited = [stable_sample([*NAMES, f"urn:new:{number}"], 100, str) for number in range(50)]
    assert sum(each == sample for each in edited) >= 40
    assert all(len(set(each) - set(sample)) <= 1 for each in edited)


def test_one_more_leaf_changes_the_specificity_of_a_small_branch_alone():
    parents = {iri: (NAMES[(number - 1) // 30],) * bool(number) for number, iri in enumerate(NAMES)}

    def specificities(parents):
        concepts = {iri: Concept(iri, iri, parents=above) for iri, above in parents.items()}
        return {(node.iri, node.specificity) for node in select_nodes(concepts, ())}

    before, after = specificities(parents), specificities({**parents, "urn:new": (NAMES[99],)})
    assert {iri for iri, _ in after - before} == {"urn:new", NAMES[99]}
    assert all(specificity > 0 for _, specificity in after)
