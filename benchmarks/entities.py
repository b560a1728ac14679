"""How far our run of spaCy's recognizer agrees with spaCy's own, and how much quicker it is.

python benchmarks/entities.py
"""

import os
import random
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from judges import BENCH, open_web

from semcrawl.language.entities import recognize
from semcrawl.language.ner.export import load_spacy_recognizer
from semcrawl.records import Response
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


def main() -> None:
    nlp = load_spacy_recognizer()
    recognize("Both are loaded.")
    print(f"{'':12}{'entities':>10}{'F1':>8}{'times as fast':>15}")
    for web, count in PAGES.items():
        texts, began = texts_of(web, count), time.process_time()
        ours = {(n, *span) for n, text in enumerate(texts) for span in recognize(text)}
        middle = time.process_time()
        theirs = {
            (n, entity.start_char, entity.end_char, entity.label_)
            for n, text in enumerate(texts)
            for entity in nlp(text).ents
        }
        gain = (time.process_time() - middle) / (middle - began)
        agreement = 2 * len(ours & theirs) / (len(ours) + len(theirs))
        print(f"{web:12}{len(theirs):10,}{agreement:8.3f}{gain:15.1f}")


if __name__ == "__main__":
    main()
