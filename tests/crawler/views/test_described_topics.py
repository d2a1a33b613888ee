"""A topic that begins with a sentence and no keywords."""

import pytest

from crawler.models import Job, Url
from crawler.pipeline.seeds import add_seeds
from tests.crawling import article, url_at
from tests.encoders import WordEncoder, turn_on

ROOF = "A green roof on the {0} holds sedum. Sedum keeps a green roof cool. Every {0} can have a green roof."
FERRY = "Ferries leave when harbours open, until winter ice closes them. Tickets are sold aboard by weather permitting."


@pytest.fixture
def described(topic, site):
    topic.keywords.all().delete()
    topic.name, topic.description = "Green roofs", "A green roof with sedum."
    topic.save()
    places = ("school", "library", "hospital")
    for place in places:
        site.serve(f"/{place}", article(place, text=" ".join([ROOF.format(place)] * 3)))
    links = [f"/{place}" for place in places]
    add_seeds(topic, [site.serve("/ferry", article("Ferries", *links, text=" ".join([FERRY] * 3)))])
    return topic


def test_a_sentence_and_a_seed_bring_finds_and_then_keywords(curator, described, site, settings, monkeypatch):
    turn_on(WordEncoder(), settings, monkeypatch)
    assert "enough to begin" in curator.open("keywords")

    assert "Propose keywords from the finds" in curator.send("trial")
    assert url_at(described, site.url("/school")).state == Url.State.KEPT
    assert url_at(described, site.url("/ferry")).resource is None

    page = curator.send("ask-finds")
    proposals = Job.objects.latest("pk").result["keywords"]
    assert ("green roof", "core", True) in [(one["text"], one["role"], one["is_sure"]) for one in proposals]
    assert page.count(" checked>") == sum(one["is_sure"] for one in proposals)


def test_without_the_model_a_core_keyword_is_still_needed(curator, described, site):
    assert "needs at least one core keyword" in curator.send("trial")
    assert not site.paths


def test_a_model_that_cannot_be_loaded_stops_the_trial(curator, described, site, settings, tmp_path):
    settings.KB_SEMANTIC_MODEL = str(tmp_path)
    assert "sentence model cannot be loaded" in curator.send("trial")
    assert not site.paths
