from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.exchange.importing import import_records
from catalog.moderation import decisions
from crawler.judging.documents import DocumentJudge
from crawler.learning.refresh import catch_up
from crawler.learning.rescoring import RESOURCES_AT_ONCE, rescore
from tests.factories import make_resource, make_topic
from tests.writing import make_find, make_verdicts, writing


@pytest.fixture
def taught(topic):
    make_verdicts(topic)
    return topic


def after_catching_up(*resources):
    catch_up(resources[0].topic)
    for resource in resources:
        resource.refresh_from_db()
    return resources


def test_the_queue_is_scored_and_filed_and_clear_misses_are_set_aside(taught):
    good, bad = after_catching_up(make_find(taught, "Pests"), make_find(taught, "Games"))

    assert (good.aside, good.primary_category.name) == ("", "Pests")
    assert good.score > 0.8
    assert set(good.weighty_terms[:3]) <= set(writing("Pests").lower().split())
    assert (bad.status, bad.aside) == ("pending", "relevance")
    assert "rejected" in bad.reason


def test_what_the_models_set_aside_comes_back_when_the_curator_forbids_it(taught):
    found, imported = after_catching_up(make_find(taught, "Games"), make_find(taught, "Games", 1, origin="imported"))
    assert found.aside == imported.aside == "relevance"

    taught.learned_aside = False
    taught.save()
    after_catching_up(found, imported)

    assert found.aside == imported.aside == ""
    assert "“urban wood”" in found.reason
    assert "no longer" in imported.reason


def test_the_work_of_people_and_rules_is_left_alone(taught):
    kept, filed, ruled, rejected = after_catching_up(
        make_find(taught, "Games", keep_in_queue=True),
        make_find(taught, "Pests", categories=["Milling"], edited_fields=["primary_category", "secondary_category"]),
        make_find(taught, "Pests", 1, aside="rule", reason="An excluded site."),
        make_find(taught, "Pests", 2, status="rejected", rejection="poor quality"),
    )

    assert kept.aside == ""
    assert kept.score < 0.2
    assert filed.primary_category.name == "Milling"
    assert (ruled.aside, ruled.reason) == ("rule", "An excluded site.")
    assert (rejected.status, rejected.primary_category) == ("rejected", None)


def test_imported_records_are_scored_without_a_new_training_and_need_not_pass_the_gate(topic):
    catch_up(topic)
    import_records(topic, [{"url": "https://example.org/a", "synopsis": "A pharmacy with a beetle."}])

    (imported,) = after_catching_up(topic.resources.get())

    assert (imported.aside, imported.reason, imported.score) == ("", "It was imported.", 0)
    assert imported.primary_category.name == "Pests"


def test_a_bare_title_is_never_set_aside(taught):
    (bookmark,) = after_catching_up(make_resource(taught, "Wizard goblin dungeon quest potion boss", origin="imported"))

    assert bookmark.aside == ""
    assert bookmark.score < 0.5


def test_a_new_exclusion_keyword_sets_finds_aside_and_removing_it_brings_them_back(topic):
    find = make_resource(topic, "Notes", text="Urban wood and lumber from a sawmill. A comic.")
    keyword = topic.keywords.create(text="comic", role="exclude")
    topic.revise()
    after_catching_up(find)
    assert (find.aside, find.reason) == ("gate", "It has the exclusion keyword “comic”.")

    keyword.delete()
    topic.revise()
    after_catching_up(find)
    assert find.aside == ""


def test_what_a_moderator_has_open_waits_until_they_let_go(topic):
    (held,) = after_catching_up(make_find(topic, "Pests", claimed_until=timezone.now() + timedelta(minutes=5)))
    assert held.primary_category is None

    topic.resources.update(claimed_until=None)
    after_catching_up(held)
    assert held.primary_category is not None


@pytest.mark.parametrize("act", [decisions.approve, decisions.requeue])
def test_a_decision_made_while_the_judge_is_thinking_wins(topic, monkeypatch, act):
    find = make_resource(topic, text="Nothing to pass the gate with.")
    reconsider = DocumentJudge.reconsider

    def slowly(*arguments, **options):
        act(find, None)
        return reconsider(*arguments, **options)

    monkeypatch.setattr(DocumentJudge, "reconsider", slowly)

    assert rescore(topic) == 0
    find.refresh_from_db()
    assert (find.aside, find.primary_category) == ("", None)


def test_a_long_queue_is_finished_in_turns_even_while_the_topic_keeps_changing(topic):
    import_records(topic, [{"url": f"https://example.org/{number}"} for number in range(RESOURCES_AT_ONCE + 5)])

    assert rescore(topic, seconds=0) == RESOURCES_AT_ONCE
    topic.revise()
    rescore(topic, seconds=0)

    assert not topic.resources.filter(scored_with=0).exists()


def test_a_webcam_is_judged_again_by_its_stored_signals(db):
    topic = make_topic(kind="webcams")
    camera = make_resource(topic, "Harbour", signals=[{"name": "stream", "points": 40, "evidence": "A stream."}])
    after_catching_up(camera)
    assert camera.aside == ""

    topic.webcam_threshold = 50
    topic.save()
    after_catching_up(camera)
    assert camera.aside == "no webcam"
    assert "40 points" in camera.reason
