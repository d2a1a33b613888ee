import re

import pytest

from canon.urls import text_key
from catalog.moderation import decisions
from crawler.topic_file import TopicFileError, export_topic, import_topic_text
from tests.catalog.publishing import counts, publish, results, titles

PUBLIC = {"name": "Audience", "kind": "choices", "is_public": "on", "is_facet": "on"}


@pytest.fixture
def audience(topic, curator):
    curator.send("fields", **PUBLIC, new_choices="Students\r\n Sawyers \r\nstudents\r\nPilots")
    for title, value in {"Both": ["Students", "Sawyers"], "One": ["Sawyers"]}.items():
        decisions.edit(publish(topic, title), None, {"field_audience": value})
    assert counts(results(topic), "field_audience") == {"Students": 1, "Sawyers": 2}
    return topic.own_fields.get(slug="audience")


def held(own):
    own.refresh_from_db()
    return [own.value_of(resource) for resource in own.topic.resources.order_by("pk")]


def box(kind, choice):
    return f"{kind}{text_key(choice)}"


def consent_in(page):
    return re.search(r'name="consent" value="([^"]+)"', page)[1]


def test_fields_and_choices_are_put_in_order(topic, curator, audience):
    curator.send("fields", up=audience.pk)
    curator.send("field", audience.pk, **PUBLIC, up=box("name", "Pilots"))
    assert [(own.name, own.choices) for own in topic.own_fields.all()] == [
        ("Audience", ["Students", "Pilots", "Sawyers"]),
        ("Tags", []),
    ]


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        ({"name": "tags"}, "already has a field"),
        ({"name": "Publisher"}, "Choose another"),
        ({"kind": "choice"}, "at least one choice"),
        ({"new_choices": "A"}, "has no choices"),
        ({"kind": "choice", "new_choices": "\n".join(map(str, range(301)))}, "can have 300 choices"),
    ],
)
def test_a_field_that_makes_no_sense_is_refused(topic, curator, sent, words):
    assert words in curator.send("fields", **{"name": "Shelf", "kind": "text"} | sent)
    assert topic.own_fields.count() == 1


def test_resources_and_old_links_follow_a_renamed_field_and_choice(topic, curator, audience):
    curator.send("field", audience.pk, **PUBLIC | {"name": "Readers", box("name", "Students"): "Pupils"})
    assert held(audience) == [["Pupils", "Sawyers"], ["Sawyers"]]
    assert titles(topic, field_audience="Students") == titles(topic, "pupils") == ["Both"]
    curator.send("field", audience.pk, **PUBLIC | {box("name", "Pupils"): "sawyers"})
    assert (held(audience), audience.choices) == ([["sawyers"], ["sawyers"]], ["sawyers", "Pilots"])


@pytest.mark.parametrize(
    ("change", "words", "left"),
    [
        ({box("remove", "Sawyers"): "on"}, "“Sawyers” would be taken off 2 resources", [["Students"], []]),
        ({"kind": "choice"}, "first value would be kept on 1 resource", ["Students", "Sawyers"]),
    ],
)
def test_values_are_lost_only_once_the_curator_has_agreed(curator, audience, change, words, left):
    before = held(audience)
    page = curator.send("field", audience.pk, **PUBLIC | change, consent="on")
    assert words in page
    assert held(audience) == before
    curator.send("field", audience.pk, **PUBLIC | change, consent=consent_in(page))
    assert held(audience) == left


def test_a_change_of_kind_and_back_loses_nothing(curator, audience):
    curator.send("field", audience.pk, **PUBLIC | {"kind": "text"})
    assert held(audience) == ["Students; Sawyers", "Sawyers"]
    curator.send("field", audience.pk, **PUBLIC)
    assert (held(audience), audience.choices) == ([["Students", "Sawyers"], ["Sawyers"]], ["Sawyers", "Students"])


def test_a_field_in_use_is_removed_only_with_a_tick_and_leaves_nothing(topic, curator, audience):
    assert "Nothing was removed" in curator.send("field", audience.pk, delete="")
    assert "had a value: 2" in curator.send("field", audience.pk, delete="", sure="on")
    assert list(topic.resources.values_list("own_values", "edited_fields")) == [({}, [])] * 2
    assert titles(topic, "sawyers") == []


def test_the_topic_file_carries_fields_and_takes_no_value_away(topic, curator, audience):
    curator.send("field", audience.pk, **PUBLIC | {box("name", "Pilots"): "Arborists"})
    text = export_topic(topic)
    assert export_topic(import_topic_text(text.replace('"wood"', '"copy"'))[0]) == text.replace('"wood"', '"copy"')
    without = text[: text.index("[[fields]]")]
    assert import_topic_text(without)[0].own_fields.count() == 2
    for fields, words in [
        ('name = "Audience"\nkind = "choices"\nchoices = ["Students"]', "kept as in use: Sawyers"),
        ('name = "Audience"\nchoices = ["Students", "Sawyers"]', "keeps its kind"),
        ('name = "Shelf"', "“Audience” is not in the file, but was kept"),
    ]:
        assert words in " ".join(import_topic_text(f"{without}[[fields]]\n{fields}")[1])
        assert held(audience) == [["Students", "Sawyers"], ["Sawyers"]]
    with pytest.raises(TopicFileError, match=r"fields\[1\].kind"):
        import_topic_text(f'{without}[[fields]]\nname = "Shelf"\nkind = "date"')
