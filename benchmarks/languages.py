"""How well a topic is found across languages.

python benchmarks/languages.py names     a vocabulary's own translations, found from English
python benchmarks/languages.py topics    the verdict on more topics of the Spanish site
python benchmarks/languages.py labels    the verdict from ontologies with no English
python benchmarks/languages.py mixed     the verdict in a crawl of two languages
python benchmarks/languages.py memory    a crawl with two workers and three languages
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import psutil
from judges import BENCH, serve
from pyoxigraph import Literal, RdfFormat, parse, serialize
from verdict_sets import Judged, PageSet, analysed, page_sets, read_page, web_pages

from semcrawl.language.words import tokenize
from semcrawl.ontology.loading import load_ontology
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.topic.linking.scanning import TextScan
from semcrawl.topic.scoring.crawl_model import CrawlModel

TOPICS = BENCH.parent / "ontologies" / "topics"
SPANISH_SITE = "webs/nyt-es.jsonl.xz"
# Model-labelled: the editors' tags that make a page relevant.
TAGS = {
    "iptc-music.ttl": r"música|rock|ópera|hip.hop|jazz|cantante|reguet",
    "iptc-religion.ttl": r"religi|iglesia|papa francisco|vaticano|católic|^islam$",
    "iptc-environment.ttl": r"medio ambiente|climático|calentamiento|contaminaci|conservaci",
    "iptc-education.ttl": r"educación|^universidades|escuela|maestros|estudiantes",
    "foodon-foods.owl": r"comida|gastronom|cocina|receta|restaurante|alimentaci",
}


def names(_: argparse.Namespace) -> None:
    """Each of IPTC's labels is a text of its own, and the topic has only the English ones."""
    counts: dict[str, Counter[str]] = {}
    for subject in ("health", "sport", "science", "religion"):
        file = TOPICS / f"iptc-{subject}.ttl"
        topic, concepts = prepare_topic(only_in(file, "en")).load(), load_ontology(file).concepts
        for language in ("es", "fr", "pt", "de", "no", "ar", "zh"):
            lexicon, tally = topic.lexicon(language), counts.setdefault(language, Counter())
            for index, node in enumerate(topic.nodes):
                own = [name.text for name in concepts[node.iri].names if name.language == language]
                for text in own[:1]:
                    matches = TextScan(text, tokenize(text), lexicon).matches
                    found = {match.terms[0].node for match in matches}
                    is_above = found and found <= set(node.lineage)
                    other = "broader" if is_above else "other" if found else "none"
                    tally["right" if index in found else other] += 1
    print("language labels   right broader   other    none")
    for language, tally in counts.items():
        shares = (tally[kind] / tally.total() for kind in ("right", "broader", "other", "none"))
        print(f"{language:8} {tally.total():6}", *(f"{share:7.2f}" for share in shares))


def topics(_: argparse.Namespace) -> None:
    """The tags are taken off the pages, since they are the labels."""
    pool = sorted({p for each in page_sets("spanish") for p in each.relevant + each.irrelevant})
    tags = {page: read_page(SPANISH_SITE, page).filed for page in web_pages(SPANISH_SITE, "/es/20")}
    for file, pattern in TAGS.items():
        tagged = [p for p in tags if any(re.search(pattern, tag.lower()) for tag in tags[p])]
        yes = random.Random(0).sample(tagged, min(50, len(tagged)))
        no = random.Random(0).sample([page for page in pool if page not in tagged], 3 * len(yes))
        analyser = Analyser(prepare_topic(only_in(TOPICS / file, "en")).load())
        pages = []
        for page in yes + no:
            document = replace(read_page(SPANISH_SITE, page), filed=())
            text, lexicon = f"{document.title}\n{document.text}", analyser.topic.lexicon("es")
            study = analyser.study(document, text, lexicon, url=f"http://{page}")
            pages.append(Judged(page, page in yes, study.relevance, study.evidence))
        report(f"{file}, {len(yes)} relevant", pages)


def labels(args: argparse.Namespace) -> None:
    for name in args.sets:
        pages = page_set(name)
        for language in args.languages:
            stripped = pages._replace(ontology=only_in(pages.ontology, language))
            report(f"{name}, labels in {language}", analysed(stripped))


def mixed(_: argparse.Namespace) -> None:
    """Sport, where language and relevance go together as badly as they can."""
    ontology = TOPICS / "iptc-sport-english.ttl"
    english, spanish = (
        analysed(page_set(name)._replace(ontology=ontology)) for name in ("felix-sport", "es-sport")
    )
    for name, most, few in (("English", english, spanish), ("Spanish", spanish, english)):
        yes, no = ([page for page in few if page.label is label] for label in (True, False))
        others = [page for page in most if not page.label]
        relevant = [page for page in most if page.label]
        for title, pages in (
            (f"all {name}", most),
            (f"all {name}, with all the others", most + few),
            (
                f"relevant {name} and 20 not, with 300 and 10 relevant",
                relevant + others[:20] + no + yes[:10],
            ),
        ):
            judged = {page.page: page for page in most}
            report(f"{title}: {name}", pages, judged)
            if len(pages) > len(most):
                report(f"{title}: the others", pages, {page.page for page in few})


def memory(_: argparse.Namespace) -> None:
    """The Spanish site's pages, with the project's own in German and Russian."""
    web, (pages, *_) = serve("nyt-es"), page_sets("spanish")
    own = Path(__file__).parents[1] / "tests" / "languages" / "pages"
    server = [sys.executable, "-u", "-m", "http.server", "0", "-b", "127.0.0.1", "-d", str(own)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as site,
    ):
        address = re.search(r"http://[\d.:]+", site.stdout.readline().decode())[0]
        seeds = [
            f"{address}/{file.name}" for code in ("de", "ru") for file in own.glob(f"{code}-*")
        ]
        seeds = [f"{seed}?{copy}" for copy in range(4) for seed in seeds]  # for each worker
        seeds += map(web.url, pages.relevant + pages.irrelevant)
        Path(scratch, "seeds.txt").write_text("\n".join(seeds), encoding="utf-8")
        flags = f"--workers 2 --delay 0 --max-depth 0 --max-pages {len(seeds)}".split()
        crawl = psutil.Popen(
            [sys.executable, "-m", "semcrawl", "run", "--ontology", TOPICS / "iptc-health.ttl"]
            + ["--seeds", f"{scratch}/seeds.txt", "--crawl", f"{scratch}/crawl", *flags]
        )
        peak = 0
        while crawl.poll() is None:
            peak = max(peak, resident(crawl))
            time.sleep(0.5)
        site.terminate()
    print(f"Peak memory of all its processes, shared pages counted in each: {peak / 1e9:.2f} GB")


def resident(process: psutil.Process) -> int:
    try:
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def page_set(name: str) -> PageSet:
    return next(each for s in ("spanish", "english") for each in page_sets(s) if each.name == name)


@cache
def only_in(ontology: Path, language: str) -> Path:
    """A copy without the texts in other languages."""
    if ontology.suffix != ".ttl":
        return ontology
    copy = Path(tempfile.gettempdir(), f"{ontology.stem}-only-{language}.ttl")
    kept = (
        quad.triple
        for quad in parse(path=ontology)
        if not isinstance(quad.object, Literal) or (quad.object.language or "")[:2] == language
    )
    serialize(sorted(kept, key=str), copy, RdfFormat.TURTLE)
    return copy


def report(title: str, pages: list[Judged], only: object = None) -> None:
    """All the pages are judged together, and those in `only` are counted."""
    evidence = {row: page.evidence for row, page in enumerate(pages) if page.evidence}
    model = CrawlModel(evidence, {})
    counted = [row for row, page in enumerate(pages) if only is None or page.page in only]
    wanted = {row for row in counted if pages[row].label}
    judged = [row for row in counted if row in evidence]
    alone = {row for row in judged if evidence[row].odds >= 0}
    together = {row for row in judged if model.odds(row, evidence[row]) >= 0}
    f1 = [2 * len(kept & wanted) / (len(kept) + len(wanted)) for kept in (alone, together)]
    print(
        f"{title:70} F1 alone {f1[0]:.2f}, in the crawl {f1[1]:.2f}: "
        f"{len(together & wanted)} of {len(wanted)} found, {len(together - wanted)} others kept",
        flush=True,
    )


def main() -> None:
    tasks = {task.__name__: task for task in (names, topics, labels, mixed, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--languages", nargs="+", default=["en", "es", "de", "zh"])
    sets = ["es-sport", "es-health", "felix-sport", "felix-science"]
    parser.add_argument("--sets", nargs="+", default=sets)
    args = parser.parse_args()
    tasks[args.task](args)


if __name__ == "__main__":
    main()
