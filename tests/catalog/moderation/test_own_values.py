import pytest
from django.core.exceptions import ValidationError

from catalog.admin.history import changes_in
from catalog.exchange.exporting import public_records
from catalog.moderation import decisions, merge
from catalog.moderation.own_fields import rewrite, save_field
from tests.factories import make_resource, make_topic


@pytest.fixture
def topic(db):
    topic = make_topic()
    topic.own_fields.create(name="Audience", kind="choice", choices=["Students", "Sawyers"], is_public=True)
    topic.own_fields.create(name="Shelf")
    return topic


def values(resource):
    resource.refresh_from_db()
    return {own.slug: own.value_of(resource) for own in resource.topic.own_fields.all()}


def test_own_fields_are_edited_and_undone_like_any_other(topic):
    resource = make_resource(topic)
    decisions.edit(resource, None, {"field_shelf": " B  12"})
    decision = decisions.edit(resource, None, {"field_audience": "students", "field_tags": ["ash", "Ash", "kilns"]})
    assert values(resource) == {"tags": ["ash", "kilns"], "audience": "Students", "shelf": "B 12"}
    decisions.undo(decision, None)
    assert values(resource) == {"tags": [], "audience": "", "shelf": "B 12"}
    assert resource.edited_fields == ["field_shelf"]


@pytest.mark.parametrize(
    "edits",
    [
        {"field_audience": "Pilots"},
        {"field_audience": ["Students", "Sawyers"]},
        {"field_shelf": {"a": 1}},
        {"field_tags": ["x" * 201]},
        {"field_missing": "x"},
    ],
)
def test_a_value_that_does_not_fit_is_refused(topic, edits):
    with pytest.raises(ValidationError) as refusal:
        decisions.edit(make_resource(topic), None, edits)
    assert refusal.value.message_dict.keys() == edits.keys()


def test_a_successor_is_a_resource_and_makes_no_loop(topic):
    first, second, third = (make_resource(topic) for _ in range(3))
    decisions.edit(first, None, {"superseded_by": second.url})
    decisions.edit(second, None, {"superseded_by": third.url})
    for url, words in [(first.url, "loop"), (third.url, "loop"), ("https://example.org/none", "No resource")]:
        with pytest.raises(ValidationError, match=words):
            decisions.edit(third, None, {"superseded_by": url})


def test_a_public_record_has_no_private_field_and_no_unapproved_successor(topic):
    old, new = make_resource(topic, status="approved"), make_resource(topic)
    decisions.edit(old, None, {"superseded_by": new.url, "field_shelf": "B 12", "field_audience": "Sawyers"})
    [record] = public_records([old.pk])
    assert (record["fields"], record["superseded_by"]) == ({"tags": [], "audience": "Sawyers"}, None)
    decisions.approve(new, None)
    assert next(public_records([old.pk]))["superseded_by"] == new.url


def test_a_successor_can_be_named_by_its_page(topic):
    old, new = make_resource(topic), make_resource(topic)
    decisions.edit(old, None, {"superseded_by": f"https://library.example/topics/wood/resources/{new.pk}/"})
    assert old.superseded_by == new.url


def test_neither_an_undo_nor_a_merge_closes_a_loop(topic):
    first, second = make_resource(topic), make_resource(topic)
    decisions.edit(first, None, {"superseded_by": second.url})
    clearing = decisions.edit(first, None, {"superseded_by": ""})
    decisions.edit(second, None, {"superseded_by": first.url})
    with pytest.raises(decisions.Conflict, match="supersede itself"):
        decisions.undo(clearing, None)
    with pytest.raises(decisions.Conflict, match="supersede itself"):
        merge.merge(first, second, None)


def test_an_undo_keeps_to_what_was_renamed_and_removed_since(topic):
    resource, (tags, audience, _) = make_resource(topic), topic.own_fields.all()
    decisions.edit(resource, None, {"field_audience": "Students", "field_tags": ["ash"]})
    decision = decisions.edit(resource, None, {"field_audience": "Sawyers"})
    assert changes_in(decision, []) == [("Audience", "Students", "Sawyers")]
    audience.choices = ["Pupils", "Sawyers"]
    save_field(audience, {"Students": "Pupils"})
    rewrite(tags, {"ash": ""})
    decisions.undo(decision, None)
    assert values(resource) == {"tags": [], "audience": "Pupils", "shelf": ""}


def test_values_that_were_typed_with_a_merge_reach_the_keeper_unless_it_has_its_own(topic):
    copy, keeper = make_resource(topic), make_resource(topic)
    decisions.edit(keeper, None, {"field_shelf": "A 1"})
    merging = merge.merge(copy, keeper, None, {"field_shelf": "B 2", "field_tags": ["ash"]})
    assert merge.pass_on_edits(merging, copy, keeper, None) == ["own_values"]
    assert values(keeper) == {"tags": ["ash"], "audience": "", "shelf": "A 1"}
