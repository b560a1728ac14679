"""What a command says once it has corrected a crawl."""

from typing import TYPE_CHECKING

from semcrawl.api.formats import printable
from semcrawl.wording import counted

if TYPE_CHECKING:
    from semcrawl.api.correcting import Amendment
    from semcrawl.api.crawling import CrawlFolder

_SHOWN = 10


def correct_and_tell(folder: "CrawlFolder", amendment: "Amendment") -> int:
    from semcrawl.api.correcting import correct

    corrected = correct(folder, amendment)
    for word, corrections in (("Noted", corrected.made), ("Undone", corrected.undone)):
        if len(corrections) > _SHOWN:
            print(f"{word}: {counted(len(corrections), 'correction')}.")
            continue
        for each in corrections:
            print(f"{word} ({each.id}): {printable(each.description)}")
    print(corrected.summary)
    for word, urls in (("joined", corrected.joined), ("left", corrected.left)):
        for url in urls[:_SHOWN]:
            print(f"  {word:6}  {printable(url)}")
        if len(urls) > _SHOWN:
            print(f"  and {len(urls) - _SHOWN:,} more")
    return 0
