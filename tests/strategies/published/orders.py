"""Pages for the small webs of the baseline, classic and content crawlers."""

from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, irrelevant

_MOTTO = "Granite lanterns glow over the quarry."
TRAINING = {f"/yes{n}": html(f"Malaria, part {n}", f"{_MOTTO} {ON_TOPIC}") for n in range(3)}
TRAINING |= {f"/no{n}": irrelevant(f"no{n}") for n in range(3)}
# The ontology prefers the first. Only what was learned from the training pages prefers the second.
PROBES = {
    "/named": html("Boats", f"{OFF_TOPIC} Rabies.", "/a"),
    "/unnamed": html("Stones", f"{_MOTTO} " * 6, "/b"),
}


def anchor(path, text):
    return f'<a href="{path}">{text}</a>'
