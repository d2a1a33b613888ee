import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Resource
from catalog.moderation import decisions, selection
from crawler.models import Job
from crawler.services import batches, name_proposals
from tests.curator import upload
from tests.factories import make_moderator, make_resource, make_topic

LIST = "/admin/topics/wood/resources/"
NAMES = LIST + "names/"
DECISIONS = "/admin/catalog/decision/"


def listed(client, query=""):
    return client.get(f"{LIST}?{query}").context["listed"]


def entries(client):
    return list(client.get(DECISIONS).context["cl"].result_list)


def proposed(page):
    forms = (re.findall(r'name="spellings" value="(".*?")"', form) for form in page.split("<form"))
    return [list(map(json.loads, values)) for values in forms if values]


def test_the_list_filters_and_a_filter_that_is_not_understood_matches_nothing(topic, client):
    audience = topic.own_fields.create(name="Audience", kind="choice", choices=["Élèves", "All"])
    first = make_resource(topic, "A", authors=["José Lee"], aside="relevance", score=0.9)
    second = make_resource(topic, "B", status="approved", flag="Parked", categories=["Milling", "Pests"])
    make_resource(topic, "C", url="https://mill.org/c", type="report", publisher="Kew", score=0.1)
    make_resource(make_topic("other"), "D")
    decisions.edit(first, None, {audience.key: "Élèves", "field_tags": ["oak tree"]})
    decisions.edit(second, None, {"field_tags": ["oak", "All"]})
    expected = {"": "CBA", "q=josé": "A", "q=mill.org": "C", "author=José Lee": "A", "aside=learned": "A"}
    expected |= {"flagged=yes": "B", f"category={second.secondary_category_id}": "B", "category=(none)": "CA"}
    expected |= {"type=report": "C", "type=(none)": "BA", "publisher=kew": "C", "lacks=authors": "CB"}
    expected |= {"field_audience=Élèves": "A", "field_audience=All": "", "field_audience=(none)": "CB"}
    expected |= {"field_tags=Oak": "B", "order=score": "ABC", "category=x": "", "q=%00": "", "page=99": "CBA"}
    client.force_login(make_moderator())
    lists = {query: client.get(f"{LIST}?{query}").context["resources"] for query in expected}
    assert {query: "".join(map(str, rows)) for query, rows in lists.items()} == expected


def test_the_list_makes_no_more_queries_as_it_grows(topic, admin_client):
    counts = []
    for more in (1, 1, 5):
        for _ in range(more):
            make_resource(topic, categories=["Pests", "Milling"], flag="Parked")
        with CaptureQueriesContext(connection) as queries:
            admin_client.get(LIST)
        counts.append(len(queries))
    assert counts[1] == counts[2]


@pytest.mark.parametrize("is_large", [False, True])
def test_all_that_match_are_decided_as_one_entry_except_what_came_or_changed_since(
    topic, curator, monkeypatch, is_large
):
    if is_large:
        monkeypatch.setattr(batches, "MAX_WITHOUT_A_JOB", 1)
        monkeypatch.setattr(selection, "MAX_DIGESTS", 1)
    *wanted, edited = (make_resource(topic, title, type="report") for title in ("A", "B", "Edited"))
    make_resource(topic, "Another type")
    state = listed(curator.client, "type=report")
    make_resource(topic, "Newcomer", type="report")
    decisions.edit(edited, None, {"synopsis": "Hers."})
    page = curator.send(LIST + "?type=report", action="approve", all="on", listed=state)
    assert "Approved: 2 resources. Left alone: 1 resource." in page
    assert "“Edited”: It was found or changed" in page
    assert (set(Resource.objects.public()), Job.objects.exists()) == (set(wanted), is_large)
    batch, _ = entries(curator.client)
    assert "Put back: 2 resources" in curator.send(f"{LIST}changes/{batch.pk}/")
    assert (Resource.objects.public().count(), len(entries(curator.client))) == (0, 3)


def test_a_long_list_that_has_grown_is_not_decided(topic, curator, monkeypatch):
    monkeypatch.setattr(selection, "MAX_DIGESTS", 1)
    for aside in ("", "", "gate"):
        make_resource(topic, aside=aside)
    state = listed(curator.client, "aside=no")
    topic.resources.update(aside="")
    assert "More resources match now" in curator.send(LIST + "?aside=no", action="approve", all="on", listed=state)
    assert not Resource.objects.public().exists()


def test_a_verdict_from_the_list_of_all_topics_is_one_entry_that_the_decisions_page_undoes(topic, curator):
    ids = [make_resource(topic).pk for _ in range(3)]
    curator.send("/admin/catalog/resource/", action="off_topic", _selected_action=ids)
    [batch] = entries(curator.client)
    assert "3 resources" in curator.open(DECISIONS)
    assert "Put back: 3 resources" in curator.send(DECISIONS, action="undo_all", _selected_action=[batch.pk])
    assert Resource.objects.queued().count() == 3


def test_an_own_field_is_set_for_the_ticked_resources_of_this_topic_only(topic, curator):
    licence = topic.own_fields.create(name="Licence", kind="choice", choices=["CC BY"])
    ticked, _, foreign = make_resource(topic), make_resource(topic), make_resource(make_topic("other"))
    sent = {"action": licence.key, "ticked": [ticked.pk, foreign.pk], "listed": listed(curator.client)}
    assert "Set Licence for 1 resource" in curator.send(LIST, **sent)
    assert "Select a valid choice" in curator.send(LIST, **sent, apply="", value="Other")
    curator.send(LIST, **sent, apply="", value="CC BY")
    assert list(licence.holders()) == [ticked]
    [batch] = entries(curator.client)
    assert batch.why == "Set Licence to “CC BY”"
    assert "<ins>CC BY</ins>" in curator.open(f"{DECISIONS}{batch.pk}/change/")
    assert "Tick some resources first" in curator.send(LIST, action="approve", all="on", listed="nonsense")


def test_a_sheet_of_the_matches_is_corrected_previewed_and_applied(topic, curator):
    make_resource(topic, "Kilns", type="report")
    make_resource(topic, "Not exported")
    sheet = b"".join(curator.client.get(LIST + "sheet.csv?type=report").streaming_content).decode()
    assert "Not exported" not in sheet
    file = upload("fixed.csv", sheet.replace("Kilns", "Solar kilns"))
    assert "<ins>Solar kilns</ins>" in curator.send("import", file=file, status="pending", update="on")
    assert not topic.resources.filter(title="Solar kilns").exists()
    assert "Changed: 1 resource" in curator.send(curator.at)
    assert topic.resources.get(title="Solar kilns").decisions.get().who == "admin"


@pytest.mark.parametrize("is_large", [False, True])
def test_a_dismissed_proposal_stays_away_and_a_merged_one_goes(topic, curator, monkeypatch, is_large):
    for name in ("Ann Lee", "Ann Lee", "A. Lee", "Bo Wu", "B. Wu"):
        make_resource(topic, authors=[name])
    if is_large:
        monkeypatch.setattr(name_proposals, "MAX_WITHOUT_A_JOB", 1)
        curator.send(NAMES, look="")
    assert proposed(curator.open(NAMES)) == [["Ann Lee", "A. Lee"], ["Bo Wu", "B. Wu"]]
    assert proposed(curator.send(NAMES, dismiss="", proposed=['"B. Wu"', '"Bo Wu"'])) == [["Ann Lee", "A. Lee"]]
    assert proposed(curator.send(NAMES, spellings=['"Ann Lee"', '"A. Lee"'], keep='"Ann Lee"')) == []


def test_publishers_are_found_and_merged_by_hand_under_a_typed_spelling(topic, curator):
    for name in ("Kew", "Jardín Real", "FAO"):
        make_resource(topic, publisher=name)
    page = NAMES + "?field=publisher&q=kew;jardin"
    [names] = proposed(curator.open(page))
    assert "Choose the spelling to keep" in curator.send(page, spellings=list(map(json.dumps, names)))
    assert "That is not a name" in curator.send(page, spellings=["[1]"], typed="X")
    curator.send(page, spellings=list(map(json.dumps, names)), typed="Kew Gardens")
    assert sorted(topic.resources.values_list("publisher", flat=True)) == ["FAO", "Kew Gardens", "Kew Gardens"]


def test_ticked_resources_are_added_to_a_collection(topic, curator):
    ticked, _ = make_resource(topic), make_resource(topic)
    curator.send(LIST, action="collect", ticked=[ticked.pk], listed=listed(curator.client))
    curator.send(curator.at, title="Start here")
    assert [item.resource for item in topic.collections.get().items.all()] == [ticked]


def test_the_filter_and_the_bulk_form_name_a_subcategory_with_its_parent(topic, curator):
    topic.categories.create(name="Kilns", parent=topic.categories.get(name="Milling"))
    sent = {"action": "primary_category", "ticked": [make_resource(topic).pk], "listed": listed(curator.client)}
    for page in (curator.open(LIST), curator.send(LIST, **sent)):
        assert re.findall(r'<option value="\d+">(.*?)<', page) == ["Milling", "Milling › Kilns", "Pests", "Furniture"]
