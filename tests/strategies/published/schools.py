"""Small webs in two parts: seeds that teach a strategy, then links that show what it learned."""

from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, irrelevant, relevant

GAP = " and so on, and so it is," * 5  # stop words that keep links out of each other's context


def link(target, anchor="more", near=""):
    return f'{GAP} {near} <a href="{target}">{anchor}</a> {GAP}'


def index(name, *links, on_topic=True):
    if on_topic:
        return html(f"Malaria, part {name}", ON_TOPIC * (1 + len(links) // 4) + "".join(links))
    return html(f"The ferry, part {name}", OFF_TOPIC + "".join(links))


def both_classes(size, prefix="/"):
    """Relevant and irrelevant pages in turn."""
    kinds = {"good": relevant, "bad": irrelevant}
    return {
        f"{prefix}{kind}{n}": page(f"{prefix}{n}")
        for n in range(size)
        for kind, page in kinds.items()
    }
