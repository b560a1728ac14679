from itertools import pairwise

from semcrawl.ontology.model import Concept
from semcrawl.topic.branches import MAX_ANCESTORS, select_nodes


def test_a_very_deep_tree_keeps_its_order_its_ends_and_its_required_branch():
    depth, required = 4 * MAX_ANCESTORS, MAX_ANCESTORS
    names = [f"urn:x:{level}" for level in range(depth)]
    concepts = {
        iri: Concept(iri, iri, parents=tuple(names[level - 1 : level]), required=level == required)
        for level, iri in enumerate(names)
    }
    nodes = select_nodes(concepts, [])
    assert all(node.lineage[:2] == (n, n - 1) for n, node in enumerate(nodes) if n)
    assert all(upper.specificity <= lower.specificity for upper, lower in pairwise(nodes))
    assert all(upper.specificity < lower.specificity for upper, lower in pairwise(nodes[::300]))
    assert len(nodes[-1].lineage) == MAX_ANCESTORS + 2
    assert {0, required} <= set(nodes[-1].lineage)
