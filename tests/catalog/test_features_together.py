"""Own fields, subcategories, merged names and bulk changes, as exports, harvesters and visitors see them."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User

from catalog.moderation import decisions
from catalog.moderation.categories import set_parent
from catalog.moderation.undo_batch import undo_batch
from crawler.topic_file import export_topic, import_topic_text
from tests.catalog.exchange.bringing import exported, load
from tests.catalog.exchange.test_updating import apply, plan_of, sheet_of
from tests.catalog.moderation.test_batches import merge, set_all
from tests.catalog.publishing import body, counts, publish, results, titles
from tests.catalog.views.test_oai import clock, get_record, harvest, texts  # noqa: F401


@pytest.fixture
def kilns(topic):
    set_parent(category := topic.categories.create(name="Kilns"), topic.categories.get(name="Milling"))
    return category


@pytest.fixture
def donor(topic):
    return topic.own_fields.create(name="Donor")


def test_a_merge_of_names_and_its_undoing_reach_citations_facets_and_harvesters(topic, client, clock):  # noqa: F811
    def authors():
        citation = body(client.get(f"/topics/wood/resources/{short.pk}/citation.ris"))
        [harvested] = texts(get_record(short.pk), "creator")
        assert f"AU  - {harvested}\r\n" in citation
        return harvested, counts(results(topic), "author")

    short, _ = publish(topic, authors=["A. Lee"]), publish(topic, authors=["Ann Lee"])
    harvest()
    clock.shift(timedelta(days=1))
    batch = merge(topic, ["A. Lee"], "Ann Lee")
    assert (harvest("from=2030-01-02"), authors()) == ([short.pk], ("Lee, Ann", {"Ann Lee": 2}))
    clock.shift(timedelta(days=1))
    undo_batch(batch, None)
    assert (harvest("from=2030-01-03"), authors()) == ([short.pk], ("Lee, A.", {"A. Lee": 1, "Ann Lee": 1}))


def test_what_is_filed_in_bulk_under_a_subcategory_is_in_its_parent_until_that_is_undone(topic, kilns):
    resource = publish(topic, "Solar", categories=["Pests"])
    batch = set_all(topic, "primary_category", kilns.pk)
    assert (harvest("set=milling"), titles(topic, category="milling")) == ([resource.pk], ["Solar"])
    undo_batch(batch, None)
    assert (harvest("set=milling"), titles(topic, category="milling")) == ([], [])


def test_an_update_of_own_fields_and_subcategories_is_undone(topic, kilns, donor):
    resource = publish(topic, "Solar", categories=["Kilns"])
    decisions.edit(resource, None, {donor.key: "Zebrawood", "field_tags": ["oak"]})
    before = sheet_of(topic)
    corrected = before.replace("Zebrawood", "Teak").replace("oak", "elm").replace("Kilns", "Pests > Borers")
    batch, _ = apply(topic, plan_of(topic, corrected))
    assert sheet_of(topic) == corrected.replace("Pests > ", "")
    assert (titles(topic, category="pests"), titles(topic, "teak")) == (["Solar"], [])
    undo_batch(batch, None)
    assert sheet_of(topic) == before


@pytest.mark.parametrize("format_name", ["jsonl", "csv", "ris", "bibtex", "csl-json"])
def test_the_topic_file_and_an_export_make_the_same_catalogue_again(topic, kilns, donor, format_name):
    rows = "url,categories,Donor,superseded_by\na.org,Kilns; Trade > Kilns,Ann,b.org\nb.org,Milling,,\n"
    load(topic, rows, "list.csv", "approved")
    copy, *_ = import_topic_text(export_topic(topic).replace('"wood"', '"copy"'))
    report = load(copy, exported(topic, format_name), f"export.{format_name}")
    assert (report.problems(), report.new_categories, exported(copy)) == ([], [], exported(topic))
    assert [each.parent.name for each in copy.resources.earliest("pk").categories] == ["Milling", "Trade"]


def test_tags_that_differ_only_in_capitals_are_one_in_the_facet(topic):
    topic.own_fields.update(is_public=True, is_facet=True)
    for tag in ("DIY", "diy", "DIY"):
        decisions.edit(publish(topic), None, {"field_tags": [tag]})
    assert counts(results(topic), "field_tags") == {"DIY": 3}
    assert counts(chosen := results(topic, field_tags="diy"), "field_tags") == {"diy": 3}
    assert len(chosen.hits) == 3


def test_someone_who_may_only_look_sees_the_own_fields(topic, donor, client):
    decisions.edit(resource := publish(topic), None, {donor.key: "<b>Ann</b>"})
    reader = User.objects.create(username="reader", is_staff=True)
    reader.user_permissions.add(Permission.objects.get(codename="view_resource"))
    client.force_login(reader)
    assert (
        "Donor (private): &lt;b&gt;Ann&lt;/b&gt;" in client.get(f"/admin/catalog/resource/{resource.pk}/change/").text
    )
