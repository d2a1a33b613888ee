import pytest
from django.core.exceptions import ValidationError

from catalog.models import Resource
from catalog.moderation import decisions
from catalog.moderation.categories import merge_category
from catalog.moderation.decisions import Conflict
from tests.factories import make_moderator, make_resource, make_topic


def state(resource):
    row = Resource.objects.values().get(pk=resource.pk)
    return row | {"version": 0, "stamp": 0, "addresses": sorted(map(str, resource.addresses.all()))}


def test_a_decision_records_who_and_what_changed(topic):
    resource = make_resource(topic, "Old", aside="gate")
    decision = decisions.approve(resource, make_moderator("ann"), {"title": "New", "synopsis": ""})
    assert (decision.who, decision.before["title"], decision.after["title"]) == ("ann", "Old", "New")
    assert (resource.status, resource.aside, resource.edited_fields) == ("approved", "", ["title"])


def test_a_stale_decision_is_refused_and_changes_nothing(topic):
    resource = make_resource(topic)
    decisions.reject(Resource.objects.get(), None, "poor quality")
    with pytest.raises(Conflict, match="Someone else"):
        decisions.approve(resource, None)
    assert (Resource.objects.get().rejection, topic.decisions.count()) == ("poor quality", 1)


def test_only_changes_to_what_is_or_was_public_are_announced(topic):
    resource = make_resource(topic)
    stamps = []
    for act in (decisions.reject, decisions.approve, decisions.requeue):
        act(resource, None)
        stamps.append(resource.stamp)
    assert 0 == stamps[0] < stamps[1] < stamps[2]


def test_approving_a_flagged_resource_keeps_its_date_and_clears_the_flag(topic):
    resource = make_resource(topic, status="approved", flag="It has lost its topic.")
    added = resource.decided_at
    decisions.approve(resource, None)
    assert (resource.flag, resource.decided_at) == ("", added)


def test_undoing_restores_everything_and_goes_back_one_decision_at_a_time(topic):
    resource = make_resource(topic, categories=["Milling", "Pests"], aside="relevance")
    original = state(resource)
    edits = {"url": "other.org/x", "primary_category": topic.categories.get(name="Pests"), "place_name": "Oslo"}
    first, second = decisions.edit(resource, None, edits), decisions.approve(resource, None)
    assert (resource.site, resource.secondary_category, resource.addresses.count()) == ("other.org", None, 2)
    with pytest.raises(Conflict, match="later decision"):
        decisions.undo(first, None)
    decisions.undo(second, None)
    undone = decisions.undo(first, None)
    assert state(resource) == original
    for decision, cause in [(first, "undone already"), (undone, "cannot be undone")]:
        with pytest.raises(Conflict, match=cause):
            decisions.undo(decision, None)


@pytest.mark.parametrize("filed", [["Milling"], ["Milling", "Pests"]])
def test_undoing_files_a_resource_where_its_category_has_since_been_merged(topic, filed):
    resource = make_resource(topic, categories=filed)
    decision = decisions.edit(resource, None, {"primary_category": None, "secondary_category": None})
    heir = topic.categories.create(name="Everything")
    merge_category(topic.categories.get(name="Milling"), topic.categories.get(name="Pests"))
    merge_category(topic.categories.get(name="Pests"), heir)
    decisions.undo(decision, None)
    resource.refresh_from_db()
    assert (resource.primary_category, resource.secondary_category) == (heir, None)


def test_undoing_does_not_bring_back_a_deleted_category(topic):
    resource = make_resource(topic, categories=["Milling"])
    decision = decisions.edit(resource, None, {"primary_category": None})
    topic.categories.filter(name="Milling").delete()
    decisions.undo(decision, None)
    assert Resource.objects.get().primary_category is None


@pytest.mark.parametrize(
    "edits",
    [
        {"published": "2021-02-30"},
        {"status": "approved"},
        {"url": "javascript:void(0)"},
        {"url": "https://taken.org/"},
        {"place_lat": 60.0},
        {"place_country": "N1"},
        {"type": "poem"},
    ],
)
def test_a_bad_edit_names_its_field_and_stops_the_verdict(topic, edits):
    make_resource(topic, url="https://taken.org/")
    resource = make_resource(topic)
    original = state(resource)
    with pytest.raises(ValidationError) as caught:
        decisions.approve(resource, None, edits)
    assert (list(caught.value.message_dict), state(resource)) == (list(edits), original)


def test_a_category_of_another_topic_is_refused(topic):
    with pytest.raises(ValidationError, match="another topic"):
        decisions.edit(make_resource(topic), None, {"primary_category": make_topic("other").categories.first()})


def test_a_decision_cannot_be_rewritten(topic):
    with pytest.raises(ValueError, match="cannot be changed"):
        decisions.approve(make_resource(topic), None).save()
