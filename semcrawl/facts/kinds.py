"""The commonest kinds of relation, with the ways in which English puts each whatever its name.

"Lives in" is seldom said of a microbe: it is "isolated from" or just "in" its habitat. WordNet
doesn't join such wordings, so they are listed here. Each reads from subject to object, or if
`backward`, the other way.
"""

from typing import NamedTuple


class Wordings(NamedTuple):
    forward: str
    backward: str


class Kind(NamedTuple):
    names: Wordings  # a property with one of these among its cues is of this kind
    prepositions: Wordings  # that may be all that joins the two
    keywords: str  # signs of it, anywhere near
    contrary: str = ""  # the kind that says otherwise of the same two things
    is_state: bool = False  # so writers often just put the two side by side
    has_synonyms: bool = True  # whether each of the names states what the others do


_CAUSES = Wordings(
    "causes, induces, produces, triggers, provokes, elicits, evokes, precipitates, leads to, "
    "results in, gives rise to, responsible for",
    "due to, results from, secondary to, attributed to, complication of, consequence of",
)
KINDS = {
    "cause": Kind(
        _CAUSES,
        Wordings("", "after following during from by"),
        "develop associated related effect risk increase occur experience suffer because",
        contrary="remedy",
    ),
    "remedy": Kind(
        Wordings(
            "treats, prevents, cures, relieves, alleviates, ameliorates, attenuates, inhibits, "
            "reduces, blocks, suppresses, reverses, abolishes, improves, controls, protects",
            "",
        ),
        Wordings("for against", "with by"),
        "therapy effective efficacy antagonize decrease manage",
        contrary="cause",
        has_synonyms=False,  # to prevent is not to cure
    ),
    "location": Kind(
        Wordings(
            "lives in, lives on, found in, found on, occurs in, located in, situated in, grows in, "
            "grows on, present in, detected in, isolated from, native to, endemic to, common in, "
            "inhabits, colonizes, has habitat, has location",
            "home to, harbors",
        ),
        Wordings("in on at from of within inside throughout across among", "with"),
        "contain host infect contaminate collect sample survive",
        is_state=True,
    ),
    "part": Kind(
        Wordings(
            "part of, component of, member of, ingredient of, belongs to",
            "contains, includes, has, comprises, consists of, made of, made from, composed of",
        ),
        Wordings("of in within inside on", "with"),
        "form divide",
        is_state=True,
    ),
    "association": Kind(
        Wordings(
            "associated with, linked to, related to, correlates with, involved in, implicated in, "
            f"contributes to, {_CAUSES.forward}",
            f"associated with, linked to, related to, correlates with, {_CAUSES.backward}",
        ),
        Wordings("in with for", "with"),
        "association risk role factor",
        is_state=True,
    ),
}
