"""What counts as a page's text: both sides of an advertisement, what opens, no citation marks."""

import pytest

PROSE = "<p>The clinic treated forty people for malaria this week, and all of them went home.</p>"
ANSWER = 'Nets keep <a href="/mosquitoes">mosquitoes</a> away from sleeping children.'


@pytest.mark.parametrize("classes", [("grid k3x", "grid p7q"), ("css-k3x", "css-p7q"), ("", "")])
@pytest.mark.parametrize("between", ['<div class="ad"></div>', "<p>Advertisement</p>", "<hr>"])
def test_an_article_goes_on_after_an_advertisement(read, classes, between):
    halves = f'<div class="{classes[0]}">{PROSE * 12}</div>{between}<div class="{classes[1]}">'
    text = read(f"<h1>Malaria</h1><div>{halves}{PROSE}<p>That is the end.</div></div>").text
    assert text.count("clinic") == 13 and text.endswith("the end.") and "Advert" not in text


@pytest.mark.parametrize(
    ("first", "second", "goes_on"),
    [
        ('<div class="aB3x">', '</div><div class="ad-slot"></div><div class="Zq9k">', True),
        ('<div class="story k3x">', '</div><hr><div class="story p7q">', True),
        ("<article>", '</article><div class="ad"></div><article>', True),
        ("<article>", '</article><div class="ad"></div><article><h1>Flu</h1>', False),
    ],
)
def test_the_half_with_the_title_is_not_the_whole(read, first, second, goes_on):
    page = f"<title>Malaria</title>{first}<h1>Malaria</h1>{PROSE * 12}{second}{PROSE * 2}"
    assert read(page).text.count("clinic") == 12 + 2 * goes_on


def test_a_list_of_links_after_an_advertisement_is_no_half(read):
    links = '<p><a href="/other">Another story</a>' * 9
    page = f'<div class="col a">{PROSE * 12}</div><div class="ad"></div><div class="col b">{links}'
    assert "Another" not in read(page).text


@pytest.mark.parametrize(
    ("control", "panel"),
    [
        ('<button aria-controls="p0 p1">Show</button>', "id=p1 hidden"),
        ('<a href="#p1">Show</a>', 'id=p1 style="display: none"'),
        ('<span data-bs-target="#p1">Show</span>', 'id=p1 class="d-none"'),
        ('<span data-target=".more">Show</span>', 'class="more d-none"'),
        ("<span onclick=\"toggle('p1')\">Show</span>", 'id=p1 aria-hidden="true"'),
        ('<h3><button aria-expanded="false">Show</button></h3>', "hidden"),
        ("<button id=t role=tab>Show</button>", "role=tabpanel aria-labelledby=t hidden"),
    ],
)
def test_what_a_control_opens_is_content(read, control, panel):
    document = read(f"{PROSE}{control} <div {panel}>{ANSWER}</div>")
    assert "Nets keep mosquitoes" in document.text
    assert [anchor.text for anchor in document.anchors if anchor.start > 0] == ["mosquitoes"]


@pytest.mark.parametrize(
    "control",
    ["", "<button aria-controls=p2>Show</button>", "<p hidden><a href=#p1>Show</a></p>"],
)
def test_what_no_control_opens_stays_out(read, control):
    document = read(f"{PROSE}{control}<div id=p1 hidden>{ANSWER} <a href=#p1>Close</a></div>")
    assert "Nets" not in document.text and not document.anchors


def test_a_dialog_is_content_only_if_a_control_opens_it_and_it_is_no_notice(read):
    def is_read(control, attributes=""):
        return "Nets" in read(f"{PROSE}{control}<dialog id=d {attributes}>{ANSWER}</dialog>").text

    button = "<button commandfor=d command=show-modal>More</button>"
    assert is_read(button)
    assert not is_read("") and not is_read(button, "class=cookie-settings")


def test_a_question_is_read_and_a_menu_that_opens_is_not(read):
    menu = "<button aria-controls=m>Menu</button><nav id=m hidden>Sport and weather</nav>"
    question = '<button class="accordion-button" aria-controls=p1>Do nets help?</button>'
    text = read(f"{menu}{PROSE}{question}<div id=p1 hidden>{ANSWER}</div>").text
    assert text.split("\n")[1:] == [
        "Do nets help?",
        "Nets keep mosquitoes away from sleeping children.",
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("malaria<sup>1</sup> and cholera<sup>2,3</sup>", "malaria and cholera"),
        ("<i>TB</i><sup>4–7</sup>, COVID-19<sup>8</sup>.<sup>9</sup>", "TB, COVID-19."),
        ('flu<sup><a href="#r1">1</a>, <a href="#r2">2</a></sup> kills', "flu kills"),
        ('flu<a href="#fn1"><sup>1</sup></a> and gout<a href="#fn2">2</a>', "flu and gout"),
        ('flu<sup><a href="/sources">1</a></sup> kills', "flu 1 kills"),
        ("malaria¹ and cholera²,³ in 9 km²", "malaria and cholera in 9 km²"),
        ('flu<span style="vertical-align: super">5</span> and gout<sup>iv</sup>', "flu and gout"),
        ("flu<sup>[1]</sup> kills", "flu[1] kills"),
        ("CO<sub>2</sub>, Ca<sup>2+</sup>, m<sup>2</sup>, 1<sup>st</sup>", "CO2, Ca2+, m2, 1st"),
        ("dated by <sup>14</sup>C", "dated by 14C"),
    ],
)
def test_a_citation_mark_is_no_part_of_a_word(read, markup, text):
    assert read(f"<p>{markup}</p>").text == text
