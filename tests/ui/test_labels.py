from hypothesis import given
from hypothesis import strategies as st

from semcrawl.ui.labels import MAX_LENGTH, short_labels


def test_a_label_loses_its_end_unless_that_is_what_tells_it_apart():
    series = "Weekly bulletin of the regional office: "
    labels = [series + "cholera", series + "malaria", "Cholera and the Broad Street pump", "Flu"]
    assert list(short_labels(dict(enumerate(labels))).values()) == [
        "…office: cholera",
        "…office: malaria",
        "Cholera and the Broad S…",
        "Flu",
    ]


@given(st.lists(st.lists(st.sampled_from(["a" * 30, "bulletin ", " ", "1", "2"])).map("".join)))
def test_labels_that_begin_alike_are_still_told_apart(endings):
    labels = {ending: "The same long beginning of every title: " + ending for ending in endings}
    short = short_labels(labels)
    assert short.keys() == labels.keys()
    assert all(len(text) <= MAX_LENGTH for text in short.values())
    for ending in endings:
        pair = short_labels({0: labels[ending] + "1", 1: labels[ending] + "2"})
        assert pair[0] != pair[1]
