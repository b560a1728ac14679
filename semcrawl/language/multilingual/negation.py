"""The plainest denials in some languages other than English: "keine Fälle von Malaria"."""

import re

_REACH = 60  # characters

# The words that deny, and those that may stand between them and the name.
_DENIALS = {
    "ar": ("لا (?:يوجد|توجد)|بدون|خالية? من", "حالات|حالة|إصابات|إصابة"),
    "de": ("keine?[mnrs]?|ohne|frei von", r"neuen?|weiteren?|fäll\w+|fall|anzeichen|von|für"),
    "es": ("sin|ning[uú]na?|libres? de|no (?:hay|hubo|tiene|tenía)", "casos?|nuevos?|signos|de"),
    "fr": ("sans|aucune?|pas d[e'’]|absence d[e'’]", "cas|nouveaux?|signes?|d[e'’]"),
    "it": ("senza|nessuna?|assenza di|non ci sono", "cas[oi]|nuov[oi]|segni|di"),
    "nl": ("geen|zonder|vrij van", "geval(?:len)?|nieuwe?|tekenen|van"),
    "pt": ("sem|nenhuma?|livres? de|não (?:há|houve|tem)", "casos?|novos?|sinais|de"),
    "ru": ("без|нет|не было|не (?:выявлено|обнаружено)|отсутстви[ея]", "случаев|новых|признаков"),
    "zh": ("没有|未发现|未见|排除了?", "发现|新的|任何"),
}
_DENIED_BEFORE = {
    language: re.compile(rf"(?<![^\W\u3400-\u9fff])(?:{denial})(?: ?(?:{between}))* ?$")
    for language, (denial, between) in _DENIALS.items()
}


def is_denied_in(language: str, text: str, start: int) -> bool:
    """Never, in a language that has no rules here."""
    pattern = _DENIED_BEFORE.get(language)
    return bool(pattern and pattern.search(text[max(0, start - _REACH) : start].lower()))
