import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.ontology.model import Name, NameKind
from semcrawl.topic.branches import select_nodes
from semcrawl.topic.lexicon import Ambiguity, Method, Term
from semcrawl.topic.linking.mentions import _among_kin
from tests.topic.small_topics import analyse, annotations, concept, labels, topic_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def clinic():
    return topic_of(
        concept("disorder"),
        *(
            concept(label, "disorder")
            for label in (
                "asthma (disorder)",
                "fever, relapsing",
                "as",
                "be",
                "All",
                "Set",
                "AIDS",
                "Ménière's disease",
                "X-ray burn",
                "anemia",
                "brain tumor",
                "oesophageal varices",
                "nail hypoplasia",
                "nail aplasia",
                "small hand",
                "small foot",
                "kidney cyst",
                "carcinoma",
                "preauricular pit",
            )
        ),
        concept("ankylosing spondylitis", "disorder", synonyms=["AS"]),
        concept("basal cell carcinoma", "carcinoma"),
    )


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("She has asthma.", "asthma (disorder)"),
        ("Lice spread relapsing fever.", "fever, relapsing"),
        ("AS stiffens the spine.", "ankylosing spondylitis"),
        ("AIDS was named in 1982.", "AIDS"),
        ("It may be Meniere disease.", "Ménière's disease"),
        ("It may be Me\u0301nie\u0300re’s disease.", "Ménière's disease"),
        ("He had X ray burns.", "X-ray burn"),
        ("He had an xray burn.", "X-ray burn"),
        ("Anaemia is common.", "anemia"),
        ("Two brain-tumours were found.", "brain tumor"),
        ("An esophageal varix bled.", "oesophageal varices"),
        ("She has pre-auricular pits.", "preauricular pit"),
        ("She has hypoplastic nails.", "nail hypoplasia"),
        ("There was hypoplasia of the nails.", "nail hypoplasia"),
        ("A scan showed renal cysts.", "kidney cyst"),
        ("She has hypoplastic\r\nnails.", "nail hypoplasia"),
    ],
)
def test_a_label_matches_as_people_write_it(clinic, text, label):
    assert labels(clinic, text) == [label]


@pytest.mark.parametrize(
    "text",
    [
        "All is set, as it should be.",
        "We set all the tables. As you know, hearing aids are small.",
        "The set of rules is long. Set it down.",
        "DO AS YOU ARE TOLD",
        "He broke a nail. Hypoplasia is another matter.",
    ],
)
def test_common_words_do_not_match_bare(clinic, text):
    assert labels(clinic, text) == []


def test_coordination_gives_each_concept(clinic):
    found = annotations(clinic, "She has aplastic or hypoplastic nails, and small hands and feet.")
    assert [(each.label, each.method) for each in found] == [
        ("nail aplasia", "coordination"),
        ("nail hypoplasia", "variant"),
        ("small foot", "coordination"),
        ("small hand", "label"),
    ]


def test_a_nested_mention_is_found_too(clinic):
    assert labels(clinic, "A basal cell carcinoma grew.") == ["basal cell carcinoma", "carcinoma"]


def test_a_head_word_that_is_no_ancestor_is_no_mention(health):
    assert labels(health, "Yellow fever is rare.") == ["yellow fever"]
    assert labels(health, "Lung cancer is not.") == ["lung cancer", "lung", "cancer"]


def test_an_abbreviation_means_what_the_text_defines(clinic):
    found = annotations(clinic, "Basal cell carcinoma (BCC) is common. Most BCCs are harmless.")
    short = [(each.text, each.label) for each in found if each.method == "abbreviation"]
    assert short == [("BCC", "basal cell carcinoma"), ("BCCs", "basal cell carcinoma")]
    assert labels(clinic, "The Astronomical Society (AS) met. The AS voted.") == []


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("She has asthma.", False),
        ("She does not have asthma.", True),
        ("She doesn't have asthma.", True),
        ("There was no cough, asthma or rash.", True),
        ("Asthma was ruled out.", True),
        ("It is not a cough but asthma.", False),
        ("It causes not only coughs but asthma.", False),
        ("With no treatment, asthma gets worse.", False),
        ("No. She has asthma.", False),
    ],
)
def test_negation(clinic, text, negated):
    (found,) = [each for each in annotations(clinic, text) if each.label.startswith("asthma")]
    assert found.negated is negated


def test_concepts_that_share_a_label_go_by_their_branch():
    topic = topic_of(
        concept("athletics"),
        concept("hurdles", "athletics"),
        concept("relay race (athletics)", "athletics"),
        concept("swimming"),
        concept("backstroke", "swimming"),
        concept("relay race (swimming)", "swimming"),
    )
    assert "relay race (swimming)" in labels(topic, "After the backstroke came the relay race.")
    assert "relay race (athletics)" in labels(topic, "After the hurdles came the relay race.")


def test_a_page_is_matched_in_its_own_language():
    def named(label, german, parent=None):
        return concept(label, parent, names=[Name(german, "de", NameKind.LABEL)])

    topic = topic_of(named("disease", "Krankheit"), named("measles", "Masern", "disease"))
    page = analyse(
        topic,
        "Masern",
        "Die Masern sind eine der ansteckendsten Krankheiten, und sie werden durch die Luft "
        "übertragen. Die meisten Kinder sind nach einer Woche wieder gesund.",
        language="de",
    )
    assert page.relevant
    assert {mention.concept for mention in page.mentions} == {"urn:x:disease", "urn:x:measles"}


PIECES = ["asthma", "AIDS", "small", "hands", "and", "or", "of", "(", ")", ",", ".", "\n", " ", "é"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join))
def test_offsets_point_at_the_mention_in_any_text(clinic, text):
    for found in annotations(clinic, text):
        assert " ".join(text[found.start : found.end].split()) == found.text
        assert found.text[0].isalnum()


def test_the_words_of_its_own_branch_make_an_ambiguous_word_a_mention():
    tree = {"music": None, "instrument": "music", "genre": "music"}
    tree |= dict.fromkeys(["bass", "guitar", "drum", "piano"], "instrument")
    tree |= dict.fromkeys(["jazz", "opera", "reggae"], "genre")
    nodes = select_nodes(
        {f"urn:x:{name}": concept(name, above) for name, above in tree.items()}, ()
    )
    terms = {node.label: Term(node.label, i, Method.LABEL, 1) for i, node in enumerate(nodes)}
    bass = terms["bass"]._replace(ambiguity=Ambiguity((), None))

    def chance(*others, paragraph=0):
        verdicts = [(0.3, "a fish"), *[(1.0, "")] * len(others)]
        return _among_kin(
            nodes, [bass, *map(terms.get, others)], [paragraph, 0, 0, 0][: len(verdicts)], verdicts
        )[0][0]

    assert chance() == chance("guitar", "drum", "piano", paragraph=1) == pytest.approx(0.3)
    assert chance("guitar", "drum") == pytest.approx(0.3)
    assert chance("jazz", "opera", "reggae") < 0.37 < chance("guitar", "drum", "piano")
