"""The spaCy pipeline component "semcrawl". spaCy imports this by its entry point in setup.cfg."""

from spacy.language import Language
from spacy.tokens import Doc, Span


class ConceptComponent:
    """Puts each mention in `doc.spans[spans_key]`. They may overlap, which `doc.ents` forbids."""

    def __init__(self, ontology: str, roots: list[str], reason: bool, spans_key: str) -> None:
        from semcrawl.api.annotating import Annotator  # every spaCy user would pay for it

        self._annotator, self._key = Annotator(ontology, roots=roots, reason=reason), spans_key
        if not Span.has_extension("negated"):
            Span.set_extension("negated", default=False)

    def __call__(self, doc: Doc) -> Doc:
        spans = []
        for found in self._annotator.annotate(doc.text):
            place = (found.start, found.end)
            if span := doc.char_span(*place, found.label, found.concept, alignment_mode="expand"):
                span._.negated = found.negated
                spans.append(span)
        doc.spans[self._key] = spans
        return doc


@Language.factory(
    "semcrawl",
    default_config={"roots": [], "reason": False, "spans_key": "concepts"},
    assigns=["doc.spans", "span._.negated"],
)
def make_component(
    nlp: Language, name: str, ontology: str, roots: list[str], reason: bool, spans_key: str
) -> ConceptComponent:
    return ConceptComponent(ontology, roots, reason, spans_key)
