"""Concepts on pages in other languages, by their labels there and by translation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semcrawl.language.multilingual.cognates import skeleton
from semcrawl.language.multilingual.inflection import Inflections
from semcrawl.language.wordnet import load_wordnet
from semcrawl.language.words import tokenize
from semcrawl.ontology.model import Concept, Name, NameKind
from semcrawl.records import Reason
from semcrawl.topic.languages.english_names import languages_of, with_standard_tags
from semcrawl.topic.languages.tools import tools_for
from semcrawl.topic.linking.entities import country_key
from tests.languages.infections import ALL, found
from tests.topic.small_topics import concept, topic_of

pytestmark = pytest.mark.slow

FORMS = {
    "de": {
        "Grippewelle": ("influenza", "compound"),
        "Malariaerreger": ("malaria", "compound"),
        "Lungentuberkulose": ("tuberculosis", "compound"),
        "Infektionskrankheiten": ("infectious disease", "label"),
    },
    "fr": {
        "hépatite": ("hepatitis", "label"),
        "hépatites": ("hepatitis", "label"),
        "maladies infectieuses": ("infectious disease", "label"),
    },
    "ru": {
        "малярией": ("malaria", "label"),
        "холеру": ("cholera", "label"),
        "гепатитом": ("hepatitis", "label"),
        "туберкулёза": ("tuberculosis", "label"),
        "инфекционных заболеваний": ("infectious disease", "label"),
    },
    "ar": {
        "بالملاريا": ("malaria", "label"),
        "والكوليرا": ("cholera", "label"),
        "الكُولِيرَا": ("cholera", "label"),
        "للإنفلونزا": ("influenza", "label"),
    },
    "zh": {"疟疾": ("malaria", "label"), "传染病": ("infectious disease", "label")},
    "ja": {"マラリア": ("malaria", "label"), "結核": ("tuberculosis", "label")},
}


@pytest.mark.parametrize("model", [True, False], ids=["with the model", "without"])
@pytest.mark.parametrize("language", FORMS)
def test_labels_match_in_their_inflected_forms(reader_of, language, model):
    page = reader_of(*ALL, model=model)(f"{language}-outbreak")
    assert page.relevant
    assert found(page).items() >= FORMS[language].items()


@pytest.mark.parametrize("labels", ["en", "de"])
def test_one_ontology_finds_its_topic_in_every_language(reader_of, labels):
    read = reader_of(labels)
    pages = {f"{code}-{name}" for code in ALL for name in ("outbreak", "ferry")}
    assert {name for name in pages if read(name).relevant} == {f"{code}-outbreak" for code in ALL}


@pytest.mark.parametrize(
    ("labels", "language", "words", "concept"),
    [
        ("en", "fr", "paludisme", "malaria"),
        ("en", "es", "enfermedades infecciosas", "infectious disease"),
        ("en", "es", "cólera", "cholera"),
        ("en", "ru", "малярией", "malaria"),
        ("en", "ar", "الملاريا", "malaria"),
        ("en", "zh", "疟疾", "malaria"),
        ("en", "ja", "マラリア", "malaria"),
        ("de", "en", "tuberculosis", "tuberculosis"),
        ("de", "fr", "paludisme", "malaria"),
    ],
)
def test_a_concept_with_no_label_in_the_language_is_a_less_sure_mention(
    reader_of, labels, language, words, concept
):
    pages = [reader_of(*each)(f"{language}-outbreak") for each in ([labels], ALL)]
    assert found(pages[0])[words] == (concept, "translation")
    translated, labelled = (
        next(m.confidence for m in page.mentions if page.text[m.start : m.end] == words)
        for page in pages
    )
    assert translated < labelled


def test_with_neither_labels_nor_the_model_a_page_is_passed_over(reader_of):
    assert reader_of("en", model=False)("de-outbreak").flaw is Reason.OTHER_LANGUAGE


@pytest.mark.parametrize(
    ("language", "denied"), [("de", {"Cholera"}), ("zh", {"肝炎"}), ("fr", set())]
)
def test_a_plain_denial(reader_of, language, denied):
    page = reader_of(*ALL)(f"{language}-outbreak")
    assert {page.text[m.start : m.end] for m in page.mentions if m.negated} == denied


def test_a_country_has_one_key_in_every_language():
    topic = topic_of(concept("malaria"))
    countries = tools_for(topic, topic.lexicon("de")).countries
    assert countries[country_key("Kolumbien")] == countries[country_key("Colombia")] == "CO"


def test_a_words_vector_does_not_depend_on_its_batch():
    from semcrawl.language.multilingual.dictionary import load_dictionary

    words = ["paludismo", "barco", "fiebre", "疟疾"]
    together = load_dictionary().bridge.encode_names(words)
    assert all(
        (load_dictionary().bridge.encode_names([w])[0] == v).all()
        for w, v in zip(words, together, strict=True)
    )


@pytest.mark.parametrize(
    ("language", "labels"),
    [
        ("es", "enfermedad infecciosa, sarampión, viruela, fiebre amarilla, salud pública, vacuna"),
        ("ru", "малярия, холера, грипп, инфекционное заболевание"),
        ("en", "measles, smallpox, yellow fever, Plasmodium falciparum"),
        ("en", "Ondatra zibethicus, Muridae, Chroicocephalus ridibundus, Columbina passerina"),
    ],
)
def test_untagged_labels_are_told_by_their_words(language, labels):
    concepts = [Concept(t, t, (Name(t, "", NameKind.LABEL),)) for t in labels.split(", ")]
    assert languages_of(with_standard_tags(concepts, load_wordnet())) == [language]


@pytest.mark.parametrize(
    ("language", "label", "forms", "others"),
    [
        ("es", "salud", ["Salud"], ["saludable"]),
        ("es", "vacunación", ["vacunacion", "vacunaciones"], ["vaca"]),
        ("uk", "малярія", ["малярії", "малярією"], ["мало"]),  # which has no stemmer
        ("fi", "rokote", ["rokotteen", "rokotetta"], ["rokko"]),
        ("tr", "sıtma", ["sıtmadan", "Sıtma"], ["site"]),
        ("he", "מלריה", ["במלריה", "והמלריה"], ["מלון"]),
        ("ko", "결핵", ["결핵은", "결핵으로"], ["결과"]),
        ("hi", "मलेरिया", ["मलेरिया"], ["मल"]),
    ],
)
def test_the_forms_of_a_word(language, label, forms, others):
    lemma = Inflections(language, [label]).lemma
    assert tokenize(" ".join(forms)).texts == forms
    assert [word for word in forms + others if lemma(word) == lemma(label)] == forms


def test_a_borrowed_name_is_not_cut_to_a_stem():
    lemma = Inflections("es", ["Medicaid"], english={"medicaid"}).lemma
    assert lemma("médico") != lemma("Medicaid") == lemma("medicaid")


def test_a_chance_ending_is_no_part_of_a_compound():
    parts = Inflections("de", ["Sport", "Pest"]).parts
    assert [list(parts(w)) for w in ("Sportverein", "Transport", "Budapest")] == [["sport"], [], []]


def test_learned_words_have_one_skeleton():
    assert len({*map(skeleton, ["schistosomiasis", "esquistosomiasis", "Schistosomiasis"])}) == 1
    assert skeleton("diphtheria") == skeleton("difteria") == skeleton("дифтерия")


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.text(), st.sampled_from(["de", "ar", "zh"]))
def test_words_lie_where_they_are_said_to(text, language):
    from semcrawl.language.multilingual.dictionary import TranslatedVectors

    vectors = TranslatedVectors(language)
    assert all(0 <= word.start < word.end <= len(text) for word in vectors.words(text))
    assert vectors.encode(text).shape == (384,)
