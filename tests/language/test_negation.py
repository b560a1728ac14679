"""In each text, [-denied] and [+affirmed] mark the names."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.language.negation import negates
from semcrawl.language.sentences import Sentences

CASES = """
We cannot rule out [+cholera].
A negative smear does not exclude [+malaria].
[+Cholera] has not been ruled out.
[+Cholera] cannot be excluded.
Doctors were unable to rule out [+measles].
He was admitted to rule out [+sepsis].
There were no cases of [-dengue] in [+Brazil].
No new confirmed cases of [-dengue] or [-Zika] were found in [+Peru] or [+Chile].
[+Brazil] has no [-dengue], but [+malaria] is common.
There is no cure for [+rabies].
No drug cures [+rabies].
There is no [+malaria] vaccine.
Antibiotics do not cure [+flu].
[+Malaria] is not contagious.
There is no doubt that [+smoking] kills.
Not only [+cholera] but also [+typhoid] broke out.
She doesn’t have [-asthma].
She has never had [-measles], [-mumps] or [-rubella].
He denies [-fever], [-cough], [-chills].
No signs or symptoms of [-infection].
None of the 12 patients had [-fever].
No patient tested positive for [-Ebola] in [+Mali].
The scan failed to show any evidence of a [-tumour].
It is not a [-cold] but [+asthma].
It was [+flu], not [-measles].
Neither [-cholera] nor [-typhoid] was found.
With no treatment, [+asthma] gets worse.
He had no [-fever] when the [+nurse] came.
He had no [-fever], and his [+asthma] is better.
Without [-insulin], people with [+diabetes] die.
[-Cholera], [-typhoid] and [-malaria] were ruled out.
[-Ebola] was not detected in [+Mali].
Tests for [-malaria] came back negative.
The island is [-malaria]-free.
[+Liberia] was declared free of [-Ebola].
The [+nurse] was not infected with [-Ebola].
Children who are not vaccinated get [+measles].
Aspirin does not usually [-cause] ulcers, and there is no [-link] between them.
There is no cure: [+rabies] kills.
Do not travel to [+Guinea].
No. She has [+asthma].
[-Fever]: no¶[+Cough]: yes¶[-Rash]: absent¶[+Pain]: no better than before
[-Malaria] | negative | [+Dengue] | positive
[-Cholera]: 0 cases; [+measles]: 0.5 per cent
Any [-asthma]? No.
Smoker: no¶[+Asthma]: since 2010
☐ [-asthma] ☒ [+diabetes]
No history of:¶- [-asthma]¶- [-diabetes]¶She came in with a [+cough].
Ruled out: [-cholera], [-typhoid].
Not ruled out: [+cholera]
Negative for:¶[-HIV]¶Positive for:¶[+malaria]
""".strip().split("\n")
MARK = re.compile(r"\[([+-])(.*?)\]")


@pytest.mark.parametrize("case", CASES)
def test_a_denial_reaches_its_scope_and_no_further(case):
    case = case.replace("¶", "\n")
    sentences = Sentences(MARK.sub(r"\2", case))

    def judged(mark):
        start = len(MARK.sub(r"\2", case[: mark.start()]))
        return f"[{'+-'[sentences.is_negated(start, start + len(mark[2]))]}{mark[2]}]"

    assert MARK.sub(judged, case) == case


def test_a_negation_between_two_names():
    assert negates("does not cure") and negates("never causes") and negates("doesn’t treat")
    assert not negates("not only causes") and not negates("cannot be ruled out as a cause of")


@given(st.lists(st.sampled_from(["no", "cases of", "a", ",", "or", "not", "had", ":", "\n"])))
def test_a_denial_never_reaches_the_next_sentence(words):
    text = " ".join(words) + " here. She has asthma."
    assert not Sentences(text).is_negated(len(text) - 7, len(text) - 1)
