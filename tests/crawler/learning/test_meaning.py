import io

import pytest
from django.core.management import call_command

from catalog.models.embedding import PageVector
from catalog.moderation import decisions
from catalog.search.related import related
from catalog.search.semantic import model
from catalog.search.semantic.embedding import keep_embedding
from crawler.judging.assessment import Verdict
from crawler.judging.documents import LIKE_APPROVALS
from crawler.learning import training
from crawler.learning.refresh import catch_up
from crawler.pipeline.context import TopicContext
from crawler.reading.document import Document
from tests.catalog.publishing import publish, titles
from tests.encoders import WordEncoder, turn_on
from tests.factories import make_resource
from tests.writing import PAST_THE_GATE, WORDS, make_find, make_verdicts, writing


@pytest.fixture
def encoder(settings, monkeypatch):
    groups = {name: f"{name.lower()} {words}" for name, words in WORDS.items()}
    groups["Milling"] += " sawmill kiln lumber"
    return turn_on(WordEncoder(*groups.values()), settings, monkeypatch)


def run(*command):
    call_command(*command, stdout=io.StringIO())


def page(subject, keywords):
    return Document("https://example.org/new", "html", "Page", writing(subject, 100).replace(PAST_THE_GATE, keywords))


def test_with_no_decisions_the_queue_is_filed_and_ordered_by_meaning(topic, encoder):
    finds = {make_find(topic, subject, number).pk: subject for subject in WORDS for number in range(4)}

    run("embed")
    run("train", "wood")

    queue = list(topic.resources.queued().order_by("-score"))
    assert all(find.primary_category.name == finds[find.pk] for find in queue if finds[find.pk] != "Games")
    assert [finds[find.pk] for find in queue[:4]] == ["Milling"] * 4


def test_with_nothing_new_the_routines_do_not_load_the_model(topic, encoder, monkeypatch):
    make_verdicts(topic, 1)
    catch_up(topic)
    keep_embedding()
    loaded = []
    monkeypatch.setattr(model, "_models", {})
    monkeypatch.setattr(model, "_try_to_load", loaded.append)
    monkeypatch.setattr(model, "is_downloaded", lambda _: True)

    keep_embedding()
    assert not loaded
    catch_up(topic, paced=True)
    assert not loaded

    make_find(topic, "Pests")
    keep_embedding()
    assert loaded == [encoder.name]


def test_a_page_is_encoded_once_however_often_it_is_judged(topic, encoder):
    make_verdicts(topic, 2)
    make_find(topic, "Pests")
    topic.examples.create(title="Example", text="Of moths", key=1)
    keep_embedding()
    catch_up(topic)
    encoder.encoded.clear()
    encoder._pages.clear()

    run("train", "wood")

    assert not [text for text in encoder.encoded if text.startswith(("Page", "Example"))]


def test_what_awaits_review_is_not_found_by_its_meaning(topic, encoder):
    public, waiting = publish(topic, "A moth"), make_resource(topic, "A larva")
    keep_embedding()

    assert PageVector.objects.filter(resource=waiting).exists()
    assert (titles(topic, "larva"), related(public)) == (["A moth"], [])


def test_a_near_miss_that_is_very_like_the_approvals_is_queued_and_says_why(topic, encoder):
    alike, unlike = (page(subject, "It is about urban wood.") for subject in ("Pests", "Games"))
    assert not TopicContext(topic).judge.glance(alike).passes
    for number in range(100, 108):
        make_find(topic, "Pests", number, status="approved")
    catch_up(topic)
    judge = TopicContext(topic).judge

    assert judge.glance(alike).passes
    assert (judge.assess(alike).verdict, LIKE_APPROVALS in judge.assess(alike).reason) == (Verdict.QUEUE, True)
    assert judge.glance(unlike).near_miss
    assert not judge.glance(Document(alike.url, "html", "Page", f"{alike.text} Pharmacy.")).passes


def test_a_page_far_from_the_gate_is_not_encoded(topic, encoder):
    make_verdicts(topic, 2)
    catch_up(topic)
    judge = TopicContext(topic).judge
    encoder.encoded.clear()

    assert not judge.glance(page("Pests", "")).passes
    assert encoder.encoded == []


def test_models_that_lose_the_sentence_model_still_rank_but_set_nothing_aside_until_retrained(topic, encoder, settings):
    make_verdicts(topic)
    catch_up(topic)
    good, bad = (page(subject, PAST_THE_GATE) for subject in ("Pests", "Games"))
    assert TopicContext(topic).judge.assess(bad).verdict == Verdict.ASIDE

    settings.KB_SEMANTIC_MODEL = ""
    judge = TopicContext(topic).judge

    assert judge.assess(good).score > judge.assess(bad).score
    assert judge.assess(bad).verdict == Verdict.QUEUE
    catch_up(topic)
    assert TopicContext(topic).judge.assess(bad).verdict == Verdict.ASIDE


def test_training_by_the_clock_waits_until_most_decisions_have_vectors(topic, encoder, monkeypatch):
    monkeypatch.setattr(training, "MAX_UNREAD", 1)
    for number in range(2):
        decisions.approve(make_find(topic, "Pests", number), None)
    catch_up(topic)
    assert not topic.trained_models.exists()

    keep_embedding()
    catch_up(topic)

    assert topic.trained_models.filter(name="meaning").exists()
