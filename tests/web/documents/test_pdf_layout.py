import textwrap

import pytest

from semcrawl.records import Heading
from tests.documents import drawn_pdf

PROSE = [
    "Malaria is caused by a parasite that mosquitoes carry from one person to the next, and most "
    "of them bite between dusk and dawn, when the people of a village are asleep in their homes.",
    "Cholera spreads in water that sewage has fouled, so that an outbreak often follows a flood "
    "or a war, and ends only when the wells have been closed and clean water has been brought in.",
    "Measles travels through the air and stays in a room for hours after a patient has left it, "
    "which is why nearly every child must be vaccinated before a town is safe from the disease.",
]


def columns(count, drop=0):
    """Row by row. `drop` lowers each column against the one before."""
    runs = [
        (50 + 230 * column, 700 - 14 * row - drop * column, line)
        for column in range(count)
        for row, line in enumerate(textwrap.wrap(PROSE[column], 42))
    ]
    return sorted(runs, key=lambda run: (-run[1], run[0]))


def words(document):
    return " ".join(document.text.split())


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("drop", [0, 4])
@pytest.mark.parametrize("is_by_row", [True, False])
def test_columns_are_read_in_turn(read, count, drop, is_by_row):
    runs = columns(count, drop)
    runs = runs if is_by_row else sorted(runs, key=lambda run: (run[0], -run[1]))
    last = "This line runs under all of the columns, from the left margin of the page to the right."
    document = read(drawn_pdf((200, 750, "Three diseases of the poor", 18), *runs, (50, 500, last)))
    assert document.title == "Three diseases of the poor"
    assert words(document) == " ".join([*PROSE[:count], last])


def test_the_left_column_comes_first_though_it_is_drawn_last(read):
    runs = sorted(columns(2), key=lambda run: (-run[0], -run[1]))
    assert words(read(drawn_pdf(*runs))) == " ".join(PROSE[:2])


def test_a_table_keeps_its_rows(read):
    rows = [("Yellow fever in towns", "12 new cases"), ("Cholera in the camps", "40 new cases")] * 3
    runs = [(x, 700 - 14 * n, row[x > 50]) for n, row in enumerate(rows) for x in (50, 300)]
    document = read(drawn_pdf((50, 750, "Cases", 18), *runs))
    assert words(document) == " ".join(map(" ".join, rows))


def test_headings_are_larger_or_bolder(read):
    document = read(
        drawn_pdf(
            (50, 780, "Bulletin 7, page 1", 8),
            (50, 760, "A long season of rain and", 20),
            (50, 738, "what came of it", 20),
            (50, 718, "Findings", 14),
            *columns(1),
            (50, 600, "Nets", 10, "B"),
            (50, 586, "They help."),
        )
    )
    assert document.title == "A long season of rain and what came of it"
    lines = ["Bulletin 7, page 1", "Findings", PROSE[0], "Nets", "They help."]
    assert (document.text.split("\n"), document.headings) == (lines, (Heading(1, 2), Heading(3, 3)))


def test_with_no_heading_the_name_is_the_title(read):
    document = read(drawn_pdf(*columns(1)), url="http://site.test/files/Week%207.pdf?download")
    assert (document.title, document.is_untitled, document.text) == ("Week 7.pdf", True, PROSE[0])


def test_a_word_that_a_hyphen_breaks_is_whole(read):
    lines = ["In the wet season the clinic saw a lot of mala-", "ria among the children."]
    document = read(drawn_pdf((50, 700, lines[0]), (50, 688, lines[1])))
    assert "lot of malaria among" in document.text
