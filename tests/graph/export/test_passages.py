from hashlib import sha256

from hypothesis import given
from hypothesis import strategies as st

from semcrawl.graph.export.passages import MAX_PASSAGE, MIN_PARAGRAPH, cut_passages
from semcrawl.records import Annotation, Heading


def paragraph(name):
    return f"{name} is the subject here." + " It goes on for a while." * (MIN_PARAGRAPH // 20)


def cut(*lines, mentions=(), url="http://site.test/a"):
    """A line that starts with # is a heading."""
    depths = [len(line) - len(line.lstrip("#")) for line in lines]
    headings = [Heading(number, depth) for number, depth in enumerate(depths) if depth]
    text = "\n".join(line.lstrip("#") for line in lines)
    return text, list(cut_passages(url, text, headings, mentions))


def test_a_passage_is_a_paragraph_under_its_headings():
    a, b, c = map(paragraph, "ABC")
    _, passages = cut(a, "#One", "##Signs", "Fever", "Rash", b, c, "##Cure", "Rest", "#Two", "#End")
    assert [(each.headings, each.text) for each in passages] == [
        ((), a),
        (("One", "Signs"), f"One\nSigns\nFever\nRash\n{b}"),
        (("One", "Signs"), c),
        (("One", "Cure"), "Cure\nRest"),
        (("Two",), "Two"),
        (("End",), "End"),
    ]


def test_an_edit_changes_only_its_own_passage():
    a, b, c = map(paragraph, "ABC")
    before = {each.id: each.hash for each in cut(a, b, c)[1]}
    new, first, edited, last = cut(paragraph("New"), a, b + " More.", c)[1]
    assert new.id not in before
    assert (before[first.id], before[last.id]) == (first.hash, last.hash)
    assert before[edited.id] != edited.hash == sha256(edited.text.encode()).hexdigest()
    assert not before.keys() & {each.id for each in cut(a, url="http://site.test/b")[1]}


def test_ids_never_change():
    assert cut("Nets help.")[1][0].id == "d6c6f584890f9865-1b21dcc49b59ea69"


def test_a_long_paragraph_is_cut_between_sentences_and_mentions_go_along():
    line = "The wells spread cholera. " * 200
    starts = range(line.index("cholera"), len(line), 26)
    mentions = [Annotation(n, n + 7, "cholera", "urn:c", "c", "label", "", False) for n in starts]
    _, passages = cut(line.strip(), mentions=mentions)
    assert len(passages) == 3 and all(each.text.endswith("cholera.") for each in passages)
    assert [p.text[m.start : m.end] for p in passages for m in p.mentions] == ["cholera"] * 200


WORDS = st.sampled_from(["Nets help.", "word", "x" * (MAX_PASSAGE + 1), "a b " * 300 + "c"])
LINES = st.builds(lambda h, w: h + " ".join(w), st.sampled_from(["", "#", "##"]), st.lists(WORDS))


@given(st.lists(LINES, max_size=8))
def test_passages_are_short_and_distinct_and_hold_all_the_text(lines):
    text, passages = cut(*lines)
    assert all(0 < len(each.text) <= MAX_PASSAGE for each in passages)
    assert all(text[each.start : each.end] == each.text == each.text.strip() for each in passages)
    assert "".join("".join(each.text for each in passages).split()) == "".join(text.split())
    assert len({each.id for each in passages}) == len(passages)
