from types import SimpleNamespace

import pytest

from canon.keywords import Matcher, Role, Term
from crawler.judging.gate import Gate

SOIL = Term("soil", Role.CORE)
TERMS = (SOIL, Term("compost", Role.CORE), Term("soil moisture"), Term("wet soil"), Term("sensor"))


@pytest.mark.parametrize(
    ("text", "passes"),
    [("soil moisture sensor", True), ("compost, soil moisture", False), ("compost, soil, soil moisture", True)],
)
def test_a_phrase_gives_its_core_keyword_but_only_one_further_keyword(text, passes):
    gate = Gate(SimpleNamespace(terms=TERMS, min_core=1, min_further=2))
    assert gate.decide(gate.find("", text)).passes == passes


def test_a_core_keyword_counts_once_in_subject_phrases_and_never_in_an_exclusion():
    assert Matcher([*TERMS, Term("night soil", Role.EXCLUDE)]).count("Wet soil moisture. Night soil.")[SOIL] == 1
