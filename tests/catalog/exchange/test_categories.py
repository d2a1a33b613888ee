import pytest

from catalog.exchange.importing import import_records
from catalog.models import ImportedCategory
from catalog.moderation import decisions
from catalog.moderation.categories import delete_category, merge_category
from tests.factories import make_resource

URL = "https://example.org/oak"


def names(topic):
    return sorted(topic.categories.values_list("name", flat=True))


@pytest.mark.parametrize("offered", ["Milling", "Fire risk"])
def test_no_row_refiles_what_was_approved_under_its_suggested_category(topic, offered):
    resource, before = make_resource(topic, url=URL, categories=["Pests"]), names(topic)
    decisions.approve(resource, None)
    report = import_records(topic, [{"url": URL, "categories": offered}])
    assert (topic.resources.get().primary_category.name, names(topic)) == ("Pests", before)
    assert report.problems() == ["Line 1: A resource has this address already, and keeps its own: categories."]


def rename(category):
    category.name = "Wildfire"
    category.save()


def merge(category):
    merge_category(category, category.topic.categories.get(name="Pests"))


@pytest.mark.parametrize("name", ["Fire risk", "火災"])
@pytest.mark.parametrize("is_remembered", [True, False])
@pytest.mark.parametrize("change", [rename, merge, delete_category])
def test_importing_again_brings_no_category_back(topic, change, is_remembered, name):
    sheet = [{"url": URL, "categories": name}]
    import_records(topic, sheet, "approved")
    change(topic.categories.get(name=name))
    if not is_remembered:
        ImportedCategory.objects.all().delete()
    before = names(topic)
    assert str(import_records(topic, sheet, "approved")) == "0 added, 0 updated, 1 unchanged, 0 bad."
    assert names(topic) == before


@pytest.mark.parametrize(("change", "filed"), [(rename, ["Wildfire"]), (merge, ["Pests"]), (delete_category, [])])
def test_a_new_row_follows_what_a_curator_did_to_its_category(topic, change, filed):
    import_records(topic, [{"url": URL, "categories": "Fire risk"}])
    change(topic.categories.get(name="Fire risk"))
    report = import_records(topic, [{"url": URL + "2", "categories": "Fire risk"}])
    assert [category.name for category in topic.resources.latest("pk").categories] == filed
    assert ["was deleted" in problem for problem in report.problems()] == ([] if filed else [True])
