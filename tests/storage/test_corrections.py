import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.corrections import AcceptedTerm, Mark, RejectedSuggestion
from semcrawl.errors import CrawlError
from semcrawl.storage.corrections import combined, read_dated_marks, save_corrections
from semcrawl.storage.folder import CrawlFolder

WORDS = st.sampled_from(["owl", "Owl", "wren"])
CORRECTIONS = st.one_of(
    st.builds(Mark, WORDS, st.booleans()),
    st.builds(RejectedSuggestion, WORDS),
    st.builds(AcceptedTerm, WORDS, st.just("subclass"), WORDS),
)


@given(st.lists(st.tuples(CORRECTIONS, st.booleans()), max_size=6))
def test_the_last_word_on_each_subject_is_kept(steps):
    held, expected = {}, {}
    for correction, is_undone in steps:
        held = combined(held, {}, [correction]) if is_undone else combined(held, {correction: 0})
        expected[correction.subject] = None if is_undone else correction
    assert set(held) == set(filter(None, expected.values()))


def test_marks_of_format_1_get_the_time_of_their_file_and_keep_it(tmp_path):
    folder = CrawlFolder(tmp_path)
    folder.marks.write_text(json.dumps({"relevant": {"http://a.test/": False}}), "utf-8")
    written = folder.marks.stat().st_mtime
    save_corrections(folder, [Mark("http://b.test/", True), Mark("http://a.test/", False)])
    assert read_dated_marks(folder)[Mark("http://a.test/", False)] == written


@pytest.mark.parametrize("record", [{"kind": "wish"}, {"kind": "rejected-suggestion", "words": 1}])
def test_a_damaged_file_is_named_and_left_alone(tmp_path, record):
    folder, text = CrawlFolder(tmp_path), json.dumps({"corrections": [record | {"made_at": 0}]})
    folder.corrections.write_text(text, "utf-8")
    with pytest.raises(CrawlError, match="corrections.json is damaged"):
        save_corrections(folder, [RejectedSuggestion("x")])
    assert folder.corrections.read_text("utf-8") == text
