"""How far our run of spaCy's recognizer agrees with spaCy's own, and how much quicker it is.

python benchmarks/entities.py
"""

import os
import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from judges import BENCH, open_web

from semcrawl.language.entities import NamedSpan, recognize_names
from semcrawl.language.ner.export import load_spacy_recognizer
from semcrawl.records import Response
from semcrawl.topic.linking.entities import identify
from semcrawl.web.documents.reading import read_document

PAGES = {"simplewiki": 200, "wikischools": 15, "felix": 60, "ebola": 60}


def texts_of(web: str, count: int) -> list[str]:
    pages = open_web(BENCH / "webs" / f"{web}.jsonl.xz")
    rows = pages.execute("SELECT rowid FROM page WHERE redirect IS NULL").fetchall()
    headers, texts = (("Content-Type", "text/html; charset=utf-8"),), []
    for row in random.Random(0).sample(rows, count):
        (html,) = pages.execute("SELECT html FROM page WHERE rowid = ?", row).fetchone()
        document = read_document(Response("http://site.test/", 200, headers, html, 0))
        texts.append(f"{document.title}\n{document.text}")
    return texts


def full_pass(nlp: Any, text: str) -> list[NamedSpan]:
    """Told that each line begins a sentence, or it joins a heading to the name below."""
    doc = nlp.make_doc(text)
    for token in doc[:-1]:
        if "\n" in token.text:
            doc[token.i + 1].is_sent_start = True
    return [NamedSpan(each.start_char, each.end_char, each.label_) for each in nlp(doc).ents]


def kept(texts: list[str], find: Callable[[str], list[NamedSpan]]) -> tuple[set[Any], float]:
    """The people, organisations, places and dates that a crawl would keep, and the seconds."""
    began = time.process_time()
    spans = list(map(find, texts))
    seconds = time.process_time() - began
    return {
        (number, named.start, named.end, named.kind)
        for number, text in enumerate(texts)
        for named in identify(text, spans[number], {})
    }, seconds


def main() -> None:
    nlp = load_spacy_recognizer()
    recognize_names("Both are loaded.")
    print(f"{'':12}{'entities':>10}{'F1':>8}{'times as fast':>15}")
    for web, count in PAGES.items():
        texts = texts_of(web, count)
        ours, our_seconds = kept(texts, recognize_names)
        theirs, their_seconds = kept(texts, partial(full_pass, nlp))
        agreement = 2 * len(ours & theirs) / (len(ours) + len(theirs))
        print(f"{web:12}{len(theirs):10,}{agreement:8.3f}{their_seconds / our_seconds:15.1f}")


if __name__ == "__main__":
    main()
