import io

import pytest
from django.core.management import CommandError, call_command

from catalog.moderation import decisions
from catalog.search.index import current_index
from catalog.search.related import related
from catalog.search.semantic import embedding, model, vectors
from catalog.search.semantic.query import sense_of
from tests.catalog.publishing import publish, results, titles
from tests.conftest import unavailable

pytestmark = pytest.mark.slow


@pytest.fixture
def semantic(settings):
    settings.KB_SEMANTIC_MODEL = "Xenova/all-MiniLM-L6-v2"
    try:
        model.load_model()
    except model.ModelUnavailable as error:
        unavailable(f"the sentence model. {error}")


@pytest.fixture
def shelf(topic, semantic):
    titles = ["Physicians treating sick children", "Doctors who cure ill kids", "Sharpening a chainsaw"]
    resources = [publish(topic, title) for title in titles]
    embedding.keep_embedding()
    return resources


def test_meaning_finds_what_lacks_the_words_and_lists_it_after_what_has_them(topic, shelf):
    found = results(topic, "ill kids")
    assert [(hit.resource, hit.partial) for hit in found.hits] == [(shelf[1], False), (shelf[0], True)]
    assert found.count == found.facets["site"][0].count == 2
    assert titles(topic, "ill kids -physicians") == titles(topic, '"ill kids"') == [shelf[1].title]


def test_related_resources_need_share_no_word(shelf, monkeypatch):
    assert related(shelf[0]) == [shelf[1]]
    monkeypatch.setattr(vectors, "SHORTLIST", 2)
    assert related(shelf[0]) == [shelf[1]]


def test_a_withdrawn_resource_is_not_found_by_its_meaning(topic, shelf):
    assert results(topic, "ill kids").count == 2
    decisions.reject(shelf[0], None)
    assert (results(topic, "ill kids").count, related(shelf[1])) == (1, [])


def test_a_change_is_found_by_its_words_at_once_and_by_its_meaning_later(topic, shelf):
    decisions.edit(shelf[2], None, {"title": "A hospital for unwell children"})
    assert titles(topic, "hospital")[0] == shelf[2].title
    assert shelf[2] not in related(shelf[0])
    call_command("embed", stdout=(said := io.StringIO()))
    assert said.getvalue() == "1 brought up to date.\n"
    assert shelf[2] in related(shelf[0])
    assert not embedding.awaiting_vectors().exists()


def test_without_its_model_a_search_goes_by_words_and_the_command_says_why(topic, settings, tmp_path):
    publish(topic, "Walnut")
    with pytest.raises(CommandError, match="Set KB_SEMANTIC_MODEL"):
        call_command("embed")
    settings.KB_SEMANTIC_MODEL = str(tmp_path / "missing")
    assert titles(topic, "walnut") == ["Walnut"]
    with pytest.raises(CommandError, match=r"cannot be loaded|not installed"):
        call_command("embed")


def test_the_best_results_together_point_to_what_means_the_same(topic, shelf):
    physicians, doctors, chainsaw = (resource.pk for resource in shelf)
    sense = sense_of(topic, current_index(topic), "anything")
    for example, alike, unlike in ((physicians, doctors, chainsaw), (chainsaw, chainsaw, doctors)):
        likeness = sense.likeness({example: 1.0, unlike: 0.05}, [alike, unlike])
        assert likeness[alike] > likeness[unlike]
    assert sense.likeness({0: 1.0}, [doctors]) == {}
