"""Sentence boundaries and negation, by rule: spaCy's models are too slow for every page."""

import re
from bisect import bisect_right

MAX_SENTENCE_LENGTH = 600

_BOUNDARY = re.compile(r"""\n\s*|(?<=[.!?])["'”’)\]]*\s+(?=["'“‘(]?[^\W_a-z])|(?<=[。！？])""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|vs|Fig|ca|approx|e\.g|i\.e)|\b[A-Z])\.$"
)
_DENIAL_BEFORE = re.compile(
    r"(?:\b(?:no|not(?! only| just)|never|without|neither|nor|cannot|denie[sd]|deny|ruled? out"
    r"|absence of|lack(?:s|ed)?|free (?:of|from)|negative for|rather than|instead of)|n['’]t)\b",
    re.IGNORECASE,
)
_DENIAL_AFTER = re.compile(
    r"(?:-free| (?:is|was|are|were|has been|have been) (?:ruled out|absent|excluded"
    r"|not (?:found|seen|present|detected|observed)))\b"
)
_SCOPE_END = re.compile(
    r"[;:]|\b(?:but|however|although|though|except|yet|because|while|whereas|which|who|if|when"
    r"|unless|until|so|and (?:is|was|are|were|has|had|have|can|may|it|they|he|she))\b"
)
_LIST_GOES_ON = re.compile(r"[\w ,'’-]{0,60}?\b(?:or|nor)\b")
_NEGATION_REACH = 7
_PROSE_LINE = re.compile(r"^(?=.{25})(?:\S+ ){4}.*?\S[.!?:](?: |$)", re.MULTILINE)


class Sentences:
    """The sentences of one text, looked up by character offset."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0]
        for boundary in _BOUNDARY.finditer(text):
            at = boundary.start()
            if "\n" in boundary.group() or not _ABBREVIATION.search(text, max(0, at - 8), at):
                self.starts.append(boundary.end())
        self.starts.append(len(text))

    def around(self, start: int, end: int) -> tuple[int, int]:
        """The sentence that holds a span; of an endless one, the stretch near the span."""
        first = self.start_before(start)
        last = self.starts[bisect_right(self.starts, end - 1)]
        if last - first > MAX_SENTENCE_LENGTH:
            first = max(first, start - MAX_SENTENCE_LENGTH // 2)
            last = min(last, end + MAX_SENTENCE_LENGTH // 2)
        return first, first + len(self.text[first:last].rstrip())

    def start_before(self, offset: int) -> int:
        """Of the sentence that holds an offset."""
        return self.starts[bisect_right(self.starts, offset) - 1]

    def is_negated(self, start: int, end: int) -> bool:
        """Whether the sentence denies the span, by cue words in the manner of NegEx."""
        first, last = self.around(start, end)
        if _DENIAL_AFTER.match(self.text, end, last):
            return True
        denials = list(_DENIAL_BEFORE.finditer(self.text, first, start))
        if not denials:
            return False
        between = self.text[denials[-1].end() : start]
        if _SCOPE_END.search(between) or len(between.split()) > _NEGATION_REACH:
            return False
        # A comma ends the denial, unless it separates the items of "no A, B or C".
        after_comma = self.text.rfind(",", denials[-1].end(), start) + 1
        return not after_comma or bool(_LIST_GOES_ON.match(self.text, after_comma, last))


def lead_start(text: str) -> int:
    """Where the prose begins, after any taglines, captions and table cells."""
    prose = _PROSE_LINE.search(text, 0, 3000)
    return prose.start() if prose else 0
