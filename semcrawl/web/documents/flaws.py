"""Recognises pages that stand in for the one asked for. An article about such pages is not one."""

import re

from selectolax.lexbor import LexborHTMLParser

from semcrawl.records import Reason
from semcrawl.web.documents.layout import Line

_MAX_NOTICE_LENGTH = 1_200
_MAX_BARE_NOTICE_LENGTH = 400  # one that its title doesn't announce
_MAX_PLACEHOLDER_LENGTH = 150
_MAX_CONSENT_WALL_LENGTH = 3_000
_SENTENCE_START = r"(?:^|(?<=[.!?,:] ))"

_CHALLENGE_TITLE = re.compile(
    r"(?:just a moment|one moment,? please|attention required|access (?:to this page has been )?"
    r"denied|are you a (?:ro)?(?:bot|human)|(?:ro)?bot (?:check|verification)|robot or human"
    r"|human verification|pardon our interruption|security check(?:point)?|ddos-guard"
    r"|making sure you.re not a bot|checking your browser.*|client challenge|request rejected"
    r"|verif(?:y|ying) (?:that )?you are (?:a )?human|(?:403 )?forbidden|you have been blocked)\W*"
)
_CHALLENGE_TEXT = re.compile(
    _SENTENCE_START + r"(?:please )?(?:(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|.re) "
    r"(?:a human|human|not a (?:ro)?bot)|checking (?:your browser|if the site connection)"
    r"|complete the (?:security check|captcha)|enable javascript and cookies to continue"
    r"|(?:we|our systems) have detected unusual (?:traffic|activity)|request unsuccessful"
    r"|you have been blocked|enable js and disable any ad blocker|press (?:&|and) hold to confirm)",
    re.M,
)
_NOT_FOUND_TITLE = re.compile(
    r"(?:(?:oops|sorry|error|http|404)\W*)*(?:(?:(?:the|this|that) )?(?:page|file|article|document"
    r"|content|product) (?:(?:was |is )?not found|(?:can.?t|cannot|could not) be found"
    r"|does(?:n.t| not) exist)|not found|nothing found|404 error|error 404|seite nicht gefunden"
    r"|page (?:non trouvée|introuvable)|página n(?:o|ão) encontrada|pagina non trovata"
    r"|pagina niet gevonden|страница не найдена)(?:\W*(?:error|404))*\W*"
)
_NOT_FOUND_TEXT = re.compile(
    _SENTENCE_START + r"(?:but )?(?:(?:the|this|that) (?:requested (?:page|url)|page)"
    r"(?: (?:that )?you[^.\n]{3,30}?| /\S*)? (?:(?:can.?t|cannot|could(?:n.t| not)) be found"
    r"|was not found|does(?:n.t| not) exist|no longer exists|(?:may|might) have been (?:re)?moved)"
    r"|we (?:can.?t|cannot|could(?:n.t| not)) (?:seem to )?find (?:the|that|this) page)",
    re.M,
)
_DEFINITION = re.compile(
    r"(?:(?!this |there |here )[^.!?\n]){1,80}? (?:is an?|is the|was an?|means) "
)
_CONSENT_TITLE = re.compile(
    r"before you continue\b.*|(?:cookie|privacy) (?:consent|wall|gate)|we value your privacy"
    r"|your privacy choices|bevor sie .*(?:weitergehen|fortfahren)|avant de continuer.*"
)
_CONSENT_WORDS = re.compile(r"cookies|consent|privacy|personal data|accept|reject")
_COOKIE_NOTICE = re.compile(
    r"\b(?:we(?: and our(?: \w+)? partners)?|(?:this|our) (?:web ?)?site) uses? cookies", re.I
)
_ASKS_FOR_SCRIPTS = re.compile(
    _SENTENCE_START + r"(?:(?:please |you (?:need to|must) )?(?:enable|turn on|activate) javascript"
    r"|javascript (?:is (?:required|disabled|not (?:enabled|available))|must be enabled)"
    r"|(?:this|the) (?:\w+ ){1,2}(?:requires|needs) javascript"
    r"|[^.\n]{0,60}doesn.t work (?:properly )?without javascript|loading\W*$|please wait\W*$)",
    re.M,
)
_MOUNT_POINT = "#root:empty, #app:empty, #__next:empty, #__nuxt:empty, app-root:empty"


def is_cookie_notice(line: str) -> bool:
    return (
        "ookies" in line
        and len(line) < _MAX_BARE_NOTICE_LENGTH
        and bool(_COOKIE_NOTICE.search(line))
    )


def find_flaw(
    title: str, heading: str, text: str, lines: list[Line], tree: LexborHTMLParser
) -> Reason | None:
    """`text` is the main text, and `lines` is all that the page shows."""
    if len(text) > _MAX_CONSENT_WALL_LENGTH:
        return None
    names, text = (title.lower(), heading[:200].lower()), text.lower()
    if any(map(_CONSENT_TITLE.fullmatch, names)) and (not text or _CONSENT_WORDS.search(text)):
        return Reason.CONSENT_WALL
    if len(text) > _MAX_NOTICE_LENGTH:
        return None
    if _is_notice(names, text, _CHALLENGE_TITLE, _CHALLENGE_TEXT):
        return Reason.BOT_CHALLENGE
    if _is_notice(names, text, _NOT_FOUND_TITLE, _NOT_FOUND_TEXT):
        return Reason.SOFT_NOT_FOUND
    if not text or (
        len(text) <= _MAX_BARE_NOTICE_LENGTH and "frames" in text and tree.tags("frame")
    ):
        return _why_empty(bool(heading), lines, tree)
    if len(text) <= _MAX_PLACEHOLDER_LENGTH and "." not in text and tree.css_first(_MOUNT_POINT):
        return Reason.NEEDS_JAVASCRIPT
    if len(text) <= _MAX_BARE_NOTICE_LENGTH and all(
        map(_ASKS_FOR_SCRIPTS.search, text.split("\n"))
    ):
        return Reason.NEEDS_JAVASCRIPT
    return None


def _is_notice(
    names: tuple[str, str], text: str, title: re.Pattern[str], wording: re.Pattern[str]
) -> bool:
    if any(map(title.fullmatch, names)):
        return not _DEFINITION.match(text) or bool(wording.search(text))
    if len(text) > _MAX_BARE_NOTICE_LENGTH:
        return False
    opening = text.partition("\n")[0] if len(text) > _MAX_BARE_NOTICE_LENGTH / 2 else text
    return bool(wording.search(f"{names[1]}\n{opening}")) and not _DEFINITION.match(text)


def _why_empty(has_heading: bool, lines: list[Line], tree: LexborHTMLParser) -> Reason:
    scripted = tree.css_first("script:not([type*=json])") is not None
    shown = "\n".join(line.text[:_MAX_NOTICE_LENGTH] for line in lines[:200]).lower()
    if scripted and (tree.css_first(_MOUNT_POINT) or _ASKS_FOR_SCRIPTS.search(shown)):
        return Reason.NEEDS_JAVASCRIPT
    if _COOKIE_NOTICE.search(shown):
        return Reason.CONSENT_WALL
    if scripted and not has_heading and not tree.tags("frame"):
        return Reason.NEEDS_JAVASCRIPT
    return Reason.EMPTY
