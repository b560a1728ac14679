"""One small ontology, with its labels in any choice of languages."""

from pathlib import Path

PAGES = Path(__file__).with_name("pages")
BASE = "http://example.org/infections#C"
ALL = ("en", "de", "fr", "es", "ru", "ar", "zh", "ja")
LABELS = [
    "infectious disease|Infektionskrankheit|maladie infectieuse|enfermedad infecciosa"
    "|инфекционное заболевание|مرض معدي|传染病|感染症",
    "malaria|Malaria|paludisme|paludismo|малярия|ملاريا|疟疾|マラリア",
    "cholera|Cholera|choléra|cólera|холера|الكوليرا|霍乱|コレラ",
    "tuberculosis|Tuberkulose|tuberculose|tuberculosis|туберкулез|السل|结核病|結核",
    "influenza|Grippe|grippe|gripe|грипп|إنفلونزا|流感|インフルエンザ",
    "hepatitis|Hepatitis|hépatite|hepatitis|гепатит|التهاب الكبد|肝炎|肝炎",
]
ENGLISH = {f"{BASE}{number}": labels.partition("|")[0] for number, labels in enumerate(LABELS)}


def ontology_in(folder, *languages, header=""):
    lines = [
        "@prefix owl: <http://www.w3.org/2002/07/owl#> .",
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        "@prefix sc: <https://w3id.org/semcrawl/ns#> .",
        f"<http://example.org/infections> a owl:Ontology ; {header} .",
    ]
    for number, labels in enumerate(LABELS):
        own = dict(zip(ALL, labels.split("|"), strict=True))
        texts = ", ".join(f'"{own[code]}"@{code}' for code in languages)
        parent = f"; rdfs:subClassOf <{BASE}0>" if number else ""
        lines.append(f"<{BASE}{number}> a owl:Class ; rdfs:label {texts} {parent} .")
    path = folder / f"infections-{'-'.join(languages)}.ttl"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def found(page):
    """Each mention's words, with its concept's English label and its method."""
    return {page.text[m.start : m.end]: (ENGLISH[m.concept], m.method) for m in page.mentions}
