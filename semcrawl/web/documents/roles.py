"""What an element is for, judged by its tag, its ARIA role and the words in its class and id."""

import re
from enum import IntEnum
from functools import lru_cache


class BoxRole(IntEnum):
    """Where signs disagree, the later member wins."""

    PLAIN = 0
    CONTENT = 1
    DETAIL = 2  # a date, an author: beside an article, but the very content of a list or table
    ASIDE = 3  # probably beside the content, though wrappers are often named so too
    CHROME = 4  # part of the site, not of the page
    MENU = 5
    MAIN = 6


def _each(role: BoxRole, names: str) -> dict[str, BoxRole]:
    return dict.fromkeys(names.split(), role)


TAG_ROLES = (
    _each(BoxRole.CONTENT, "article")
    | _each(BoxRole.ASIDE, "aside header figcaption noscript")
    | _each(BoxRole.MAIN, "main")
    | _each(BoxRole.CHROME, "footer dialog search")
    | _each(BoxRole.MENU, "nav")
)
_ARIA_ROLES = (
    _each(BoxRole.CONTENT, "article")
    | _each(BoxRole.ASIDE, "complementary banner")
    | _each(BoxRole.MAIN, "main")
    | _each(BoxRole.CHROME, "contentinfo dialog alertdialog search tooltip toolbar button")
    | _each(BoxRole.MENU, "navigation menu menubar")
)
_WORD_ROLES = (
    _each(BoxRole.CONTENT, "content main article post entry story")
    | _each(
        BoxRole.ASIDE,
        "aside rail widget header masthead banner ad ads advert advertisement advertising "
        "sponsor sponsored promo share sharing social related recommended recommendations popular "
        "trending newsletter subscribe subscription signup login caption byline toolbar "
        "print noprint gallery slideshow carousel button btn cta skip disclaimer logo",
    )
    | _each(BoxRole.DETAIL, "author bio credit credits date dateline meta metadata tags timestamp")
    | _each(
        BoxRole.CHROME,
        "comment comments reply respond cookie cookies consent gdpr modal popup copyright tooltip",
    )
    | _each(BoxRole.MENU, "nav navigation dropdown pagination pager toc")
)
# Words that are often run together with others, as in "leftsidebar".
_PART_ROLES = (
    (
        re.compile(
            "side(?:bar|col|box|panel)|caption|related|newsletter|byline|^share(?!d$|h)|^edit(?!or|i|ed)"
        ),
        BoxRole.ASIDE,
    ),
    (re.compile("footer|^comment(?!ar|at)"), BoxRole.CHROME),
    (re.compile("menu(?!hin)|^nav(?:bar|box|i|link|$)|nav$|breadcrumb"), BoxRole.MENU),
)
# A class such as "has-sidebar" or "tag-cookies" tells of the element, without saying what it is.
_QUALIFIERS = frozenset(["has", "with", "no", "is", "not", "and", "tag", "category", "layout"])
_HIDING_CLASSES = frozenset(
    ["hidden", "hide", "d-none", "is-hidden", "sr-only", "visually-hidden", "visuallyhidden"]
    + ["screen-reader-text", "invisible"]
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top|indent)\s*:\s*-\d{4}"
    r"|font-size\s*:\s*0(?:px)?\s*(?:;|$)",
    re.I,
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MAX_NAMES_LENGTH = 500


def role_of(
    tag_role: BoxRole, attributes: dict[str, str | None], is_box: bool
) -> tuple[BoxRole, bool]:
    """The element's role, and whether it is hidden. Ids of headings and spans name topics."""
    role, hidden = tag_role, False
    for name, value in attributes.items():
        if name == "class" or (name == "id" and is_box):
            named, hiding = _role_of_names((value or "")[:_MAX_NAMES_LENGTH])
            role = named if named > role else role
            hidden = hidden or hiding
        elif name == "style":
            hidden = hidden or bool(value and _HIDING_STYLE.search(value))
        elif name == "role":
            role = max(role, _ARIA_ROLES.get(value or "", BoxRole.PLAIN))
        elif name == "hidden":
            hidden = hidden or value != "until-found"
        elif name == "aria-hidden":
            hidden = hidden or value == "true"
        elif name == "itemprop" and value == "articleBody":
            role = BoxRole.MAIN
    return role, hidden


@lru_cache(maxsize=8192)
def _role_of_names(names: str) -> tuple[BoxRole, bool]:
    classes = names.split()
    hidden = not _HIDING_CLASSES.isdisjoint(classes) and not _SHOWN_WHEN_WIDE.search(names)
    return max(map(_role_of_name, classes), default=BoxRole.PLAIN), hidden


@lru_cache(maxsize=8192)
def _role_of_name(name: str) -> BoxRole:
    role = BoxRole.ASIDE if name == "side" else BoxRole.PLAIN
    for word in class_words(name):
        if word in _QUALIFIERS:
            break
        role = max(role, _role_of_word(word))
    return role


@lru_cache(maxsize=8192)
def _role_of_word(word: str) -> BoxRole:
    parts = [role for part, role in _PART_ROLES if part.search(word)]
    return max([_WORD_ROLES.get(word, BoxRole.PLAIN), *parts])


def class_words(name: str) -> list[str]:
    """The words of one class or id, however they are joined."""
    return [word.lower() for word in _WORDS.findall(name)]
