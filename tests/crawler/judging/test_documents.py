import subprocess
import sys
from dataclasses import replace

import pytest

from canon.keywords import Role, Term
from crawler.judging.assessment import AsideCause, CategorySpec, TopicConfig, Verdict
from crawler.judging.descriptions import Descriptions
from crawler.judging.registry import judge_for
from crawler.reading.document import Document

PROFILE = TopicConfig(
    terms=(
        *(Term(text, Role.CORE) for text in ("urban wood", "reclaimed wood")),
        *(Term(text) for text in ("wood", "kiln", "sawmill", "slab")),
        Term("dating", Role.EXCLUDE),
    ),
    subjects=(
        CategorySpec("milling", "Milling", keywords=("sawmill", "kiln")),
        CategorySpec("pests", "Pests", keywords=("emerald ash borer",)),
        CategorySpec("barns", "Barns", "Timber from the deconstruction of farm buildings."),
    ),
)


def assess(text, title="Notes", **profile):
    return judge_for(replace(PROFILE, **profile)).assess(Document("", "text", title, text))


@pytest.mark.parametrize(
    ("text", "verdict", "reason"),
    [
        ("Urban wood, a kiln, a slab.", Verdict.QUEUE, "core keyword “urban wood”, with the subject keywords “kiln”"),
        ("Urban wood, reclaimed wood, a kiln.", Verdict.QUEUE, "core keywords “urban wood” and “reclaimed wood”"),
        ("Urban wood, a kiln, more kilns.", Verdict.OFF_TOPIC, "needs 3 different keywords"),
        ("A kiln, a slab, a sawmill.", Verdict.OFF_TOPIC, "no core keyword"),
        ("A recipe.", Verdict.OFF_TOPIC, "none of the topic's keywords"),
        ("Urban wood, a kiln, a slab. Online dating.", Verdict.OFF_TOPIC, "the exclusion keyword “dating”"),
    ],
)
def test_the_gate_wants_a_core_keyword_and_two_more_and_says_what_it_found(text, verdict, reason):
    assessment = assess(text)

    assert assessment.verdict is verdict
    assert reason in assessment.reason


def test_a_page_rich_in_core_keywords_is_only_set_aside_for_an_exclusion_keyword():
    assessment = assess("Reclaimed wood from a barn dating from 1890. Slabs of reclaimed wood. Urban wood in a kiln.")

    assert (assessment.verdict, assessment.aside_cause) == (Verdict.ASIDE, AsideCause.EXCLUSION_KEYWORD)


def test_the_title_counts_for_and_against_but_only_once():
    assert assess("A kiln and a slab.", "Urban wood").verdict is Verdict.QUEUE
    assert assess("Urban wood, a kiln and a slab.", "Dating").verdict is Verdict.OFF_TOPIC
    assert assess("Urban wood\nNothing more.", "Urban wood").keywords == (("urban wood", 1),)


def test_the_gate_never_asks_for_more_keywords_than_the_topic_has():
    assert assess("Urban wood.", terms=PROFILE.terms[:1], min_core=2).verdict is Verdict.QUEUE


def test_both_numbers_belong_to_the_topic():
    assert assess("Urban wood.", min_further=0).verdict is Verdict.QUEUE
    assert assess("Urban wood, a kiln and a slab.", min_core=2).verdict is Verdict.OFF_TOPIC


def test_what_is_no_resource_is_not_queued_whatever_its_keywords():
    page = Document("", "html", "Urban wood", "A kiln and a slab.", not_a_resource="It is a login page.")

    assessment = judge_for(PROFILE).assess(page)

    assert (assessment.verdict, assessment.reason) == (Verdict.OFF_TOPIC, "It is a login page.")


def test_with_nothing_trained_a_page_dense_in_keywords_scores_higher():
    keywords = "Urban wood, a kiln and a slab. "

    assert assess(keywords * 20).score > 0.8 > 0.3 > assess(keywords + "Other matters. " * 1000).score


@pytest.mark.parametrize(
    ("text", "categories"),
    [
        ("The emerald ash borer has come.", ("pests",)),
        ("The deconstruction of a farm.", ("barns",)),
        ("Emerald ash borers! The emerald ash borer keeps sawmills and kilns busy.", ("pests", "milling")),
    ],
)
def test_with_nothing_trained_categories_come_from_keywords_and_descriptions(text, categories):
    assert assess(text).categories == categories


def test_judging_does_not_import_scikit_learn():
    code = "import sys, crawler.judging.registry; sys.exit('sklearn' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_categorys_keyword_in_the_title_outweighs_several_of_anothers_in_the_text():
    subjects = [
        CategorySpec("mail", "Mail", keywords=("SMTP",)),
        CategorySpec("sockets", "Sockets", keywords=("TLS", "port")),
    ]
    mail, sockets = Descriptions(subjects).shares("An SMTP client", "SMTP needs a socket, a port and TLS. " * 5)
    assert mail > sockets
