"""Pages on and off the topic of fevers.ttl. Each name gives another text."""

from pathlib import Path

FEVERS = Path(__file__).with_name("fevers.ttl")
ON_TOPIC = (
    "Malaria is an infectious disease that mosquitoes carry. Doctors treat malaria with drugs, "
    "and nets keep it from children. Cholera and typhoid spread in dirty water, and a vaccine "
    "prevents measles. Where clinics are few, malaria and cholera still kill many patients."
)
OFF_TOPIC = (
    "The ferry leaves the harbour at nine and reaches the island before noon. Tickets are sold "
    "on the quay, and bicycles travel free. In winter the ferry sails only when the sea is calm."
)


def links(*targets):
    return " ".join(f'<a href="{target}">more</a>' for target in targets)


def html(title, text, *targets, head=""):
    return (
        f"<!DOCTYPE html><html><head><title>{title}</title>{head}</head>"
        f"<body><main><p>{text} {links(*targets)}</p></main></body></html>"
    )


def relevant(name, *targets, head=""):
    return html(f"Malaria, part {name}", ON_TOPIC, *targets, head=head)


def irrelevant(name, *targets, head=""):
    return html(f"The ferry, part {name}", OFF_TOPIC, *targets, head=head)


def hub(routes, *targets):
    """The routes, and a home page that links to them all."""
    return {"/": relevant("home", *routes, *targets), **routes}


def numbered(count, page=relevant):
    return {f"/p{number}": page(f"p{number}") for number in range(count)}


def sitemap(*urls):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def in_turn(*replies):
    """A route that gives each reply once, and the last from then on."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]
