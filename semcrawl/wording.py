"""Words for messages."""


def counted(count: int, noun: str) -> str:
    """As in "1 page", "2,000 pages" and "3 classes"."""
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"
