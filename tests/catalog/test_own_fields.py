"""A topic's own fields and the successor, in forms, searches, files and the API."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from catalog.exchange.formats import FORMATS
from catalog.moderation import decisions
from tests.catalog.exchange.bringing import exported, load
from tests.catalog.publishing import counts, part_of, publish, results, titles
from tests.factories import make_resource, make_topic

API = "/api/v1/topics/wood/"
VALUES = {"tags": ["ash", "a; b"], "audience": ["Sawyers", "Students"], "licence": "CC BY; or ask", "shelf": "B 12"}


def with_fields(topic):
    choices = ["Students", "Sawyers"]
    topic.own_fields.create(name="Audience", kind="choices", choices=choices, is_public=True, is_facet=True)
    topic.own_fields.create(name="Licence", is_public=True)
    topic.own_fields.create(name="Shelf")
    return topic


@pytest.fixture
def topic(db):
    return with_fields(make_topic())


def given(resource, **values):
    decisions.edit(resource, None, {f"field_{slug}": value for slug, value in values.items()})
    return resource


def values(resource):
    resource.refresh_from_db()
    return {own.slug: value for own in resource.topic.own_fields.all() if (value := own.value_of(resource))}


def test_public_fields_are_searched_filtered_and_counted(topic):
    given(publish(topic, "Both"), **VALUES)
    given(publish(topic, "One"), audience=["Sawyers"], tags=["2020"])
    assert titles(topic, "students") == titles(topic, field_audience="students") == ["Both"]
    assert titles(topic, field_licence="CC BY; or ask") == ["Both"]
    found = results(topic, field_audience="Students")
    assert list(counts(found, "field_audience").items()) == [("Students", 1), ("Sawyers", 2)]
    assert counts(found, "field_tags") == {"ash": 1, "a; b": 1}
    assert counts(results(topic), "field_tags")["2020"] == 1
    assert "field_licence" not in found.facets


def test_authors_and_publishers_are_facets(topic, client):
    publish(topic, "First", authors=["Reyes, Ana", "Oak Council"], publisher="Kiln Press")
    publish(topic, "Second", authors=["Reyes, Ana"])
    reply = client.get(API + "resources/", {"publisher": "Kiln Press"}).json()
    assert [result["authors"] for result in reply["results"]] == [["Reyes, Ana", "Oak Council"]]
    assert reply["facets"]["publisher"] == [{"value": "Kiln Press", "count": 1}]
    assert counts(results(topic, author="Oak Council"), "author") == {"Reyes, Ana": 2, "Oak Council": 1}
    assert "?author=Oak+Council" in client.get("/topics/wood/search/").text


def test_a_work_and_its_parts_count_once_in_an_own_facet(topic, client):
    for _ in range(2):
        given(publish(topic, **part_of("https://example.org/book")), audience=["Students"])
    assert counts(client.get("/topics/wood/search/").context["results"], "field_audience") == {"Students": 1}


@pytest.mark.parametrize("path", ["/topics/wood/search/", API + "resources/"])
def test_a_search_takes_no_more_queries_for_more_values_and_successors(topic, client, path):
    def queries_with(more):
        for _ in range(more):
            given(publish(topic, superseded_by=publish(topic).url, authors=["A", "B"]), **VALUES)
        client.get(path)
        with CaptureQueriesContext(connection) as captured:
            client.get(path)
        return len(captured)

    assert queries_with(1) == queries_with(5)


def test_the_public_pages_show_the_details_and_the_successor(topic, client):
    newer = publish(topic, "Second edition")
    old = publish(topic, "Kilns", superseded_by=newer.url, reader_note="<b>Old prices", volume="XII", pages="31-39")
    page = client.get(f"/topics/wood/resources/{given(old, **VALUES).pk}/").text
    wanted = ["Superseded by", "&lt;b&gt;Old prices", "XII", "31-39", "?field_audience=Students", "CC BY; or ask"]
    assert [words for words in wanted if words not in page] == []
    assert "Second edition" in client.get("/topics/wood/search/?q=kilns").text
    assert client.get(f"{API}resources/{old.pk}/").json()["superseded_by"] == newer.url


def test_the_api_edits_them_and_gives_private_ones_only_to_moderators(topic, admin_user, client):
    (moderator := APIClient()).force_authenticate(admin_user)
    path = f"{API}resources/{publish(topic).pk}/"
    assert moderator.patch(path, {"fields": VALUES}, format="json").json()["fields"] == VALUES
    assert moderator.patch(path, {"fields": {"licence": None}}, format="json").status_code == 200
    assert client.get(path).json()["fields"] == {
        "tags": VALUES["tags"],
        "audience": VALUES["audience"],
        "licence": None,
    }
    for bad in ({"audience": ["Pilots"]}, {"missing": "x"}, {"shelf": 3}, ["x"]):
        assert moderator.patch(path, {"fields": bad}, format="json").status_code == 400
    assert [own["slug"] for own in client.get(API).json()["fields"]] == ["tags", "audience", "licence"]


def test_the_form_of_a_resource_sets_and_empties_tick_boxes(topic, admin_client):
    resource = make_resource(topic)
    path = f"/admin/catalog/resource/{resource.pk}/change/"

    def send(**typed):
        resource.refresh_from_db()
        return admin_client.post(path, {"url": resource.url, "version": resource.version} | typed)

    assert "Shelf (private)" in admin_client.get(path).text
    stale = send(field_audience=["Students", "Sawyers"], version=0).context["adminform"].form
    assert stale["field_audience"].value() == ["Students", "Sawyers"]
    send(field_audience=["Students", "Sawyers"], field_tags="ash; oak")
    assert values(resource) == {"audience": ["Students", "Sawyers"], "tags": ["ash", "oak"]}
    send(**{"initial-field_audience": ["Students", "Sawyers"]})
    assert values(resource) == {"tags": ["ash", "oak"]}


@pytest.mark.parametrize("format_name", FORMATS)
def test_they_survive_export_and_import(topic, format_name):
    old = given(publish(topic, "Old"), **VALUES)
    decisions.edit(old, None, {"superseded_by": publish(topic, "New").url})
    other = with_fields(make_topic("other"))
    assert load(other, exported(topic, format_name), f"file.{FORMATS[format_name].extension}").problems() == []
    copy = other.resources.get(title="Old")
    assert (values(copy), copy.superseded_by) == (VALUES, old.superseded_by)


def test_a_sheet_may_head_a_column_with_the_name_of_a_field(topic):
    topic.own_fields.create(name="Description")
    sheet = (
        "URL,audience,Tags,Description,field_gone\nhttps://a.org/,students,ash|oak,Secret,\nhttps://b.org/,Pilots,,,x\n"
    )
    problems = " ".join(load(topic, sheet, "list.csv").problems())
    first = topic.resources.get(url="https://a.org/")
    assert values(first) == {"audience": ["Students"], "tags": ["ash", "oak"], "description": "Secret"}
    assert first.synopsis == ""
    assert "no choice “Pilots”" in problems
    assert "no field “gone”" in problems
    assert "not read" not in problems


def test_an_import_makes_no_loop(topic):
    make_resource(topic, url="https://a.org/", superseded_by="https://b.org/")
    sheet = "url,superseded by\nhttps://b.org/,https://c.org/\nhttps://c.org/,https://a.org/\n"
    [problem] = load(topic, sheet, "list.csv").problems()
    assert "loop" in problem
    assert topic.resources.get(url="https://c.org/").superseded_by == ""
