import pytest
from django.urls import reverse

from catalog.models import Correction, Resource
from catalog.moderation import corrections, decisions
from catalog.moderation.assignments import hold, release
from tests.factories import make_moderator, make_resource


@pytest.fixture
def ann(db):
    return make_moderator("ann")


def suggested(topic, user, before, after):
    return corrections.suggested_by(decisions.approve(make_resource(topic, "Source", **before), user, after))


def column(name):
    return dict(Resource.objects.exclude(title="Source").values_list("title", name))


def test_it_changes_as_many_as_it_said_and_leaves_what_is_decided_edited_held_or_elsewhere(topic, ann):
    others = {"Public": {"status": "approved"}, "Elsewhere": {"url": "https://b.org/"}, "Edited": {}, "Held": {}}
    finds = {title: make_resource(topic, title, publisher="Home", **more) for title, more in others.items()}
    make_resource(topic, "Waiting", publisher="Home", doubtful=["publisher"])
    make_resource(topic, "Another publisher", publisher="FAO")
    decisions.edit(finds["Edited"], ann, {"synopsis": "Hers."})
    hold([finds["Held"].pk], make_moderator("bob"))
    [correction] = suggested(topic, ann, {"publisher": "Home"}, {"publisher": "Kew"})
    assert (corrections.count_matches(correction, ann), corrections.spread(correction, ann)) == (1, 1)
    assert [title for title, publisher in column("publisher").items() if publisher == "Kew"] == ["Waiting"]
    assert (column("edited_fields")["Waiting"], column("doubtful")["Waiting"]) == (["publisher"], [])


def test_a_find_that_was_held_is_corrected_when_it_next_comes_up(topic, ann, client):
    held, bob = make_resource(topic, type="report"), make_moderator("bob")
    hold([held.pk], bob)
    corrections.spread(suggested(topic, ann, {"type": "report"}, {"type": "guide"})[0], ann)
    release([held.pk], bob)
    client.force_login(ann)
    assert '"guide" selected' in client.post(reverse("admin:review-next", args=["wood"])).json()["card"]


def test_one_author_is_replaced_among_others_and_corrections_build_on_each_other(topic, ann):
    make_resource(topic, "Find", authors=["Bo Lee", "Admin", "Land Use"])
    for before, after in [(["Cy", "Admin"], ["Cy", "FAO"]), (["Land Use", "FAO"], ["FAO"])]:
        [correction] = suggested(topic, ann, {"authors": before}, {"authors": after, "corporate_authors": ["FAO"]})
        corrections.spread(correction, ann)
    assert (column("authors"), column("corporate_authors")) == ({"Find": ["Bo Lee", "FAO"]}, {"Find": ["FAO"]})
    assert suggested(topic, ann, {"authors": ["Cy"]}, {"authors": ["Cy", "Di"]}) == []


def test_an_empty_field_is_filled_only_where_it_is_empty(topic, ann):
    make_resource(topic, "Empty")
    make_resource(topic, "Named", publisher="FAO")
    corrections.spread(suggested(topic, ann, {}, {"publisher": "Kew"})[0], ann)
    assert column("publisher") == {"Empty": "Kew", "Named": "FAO"}


def test_an_edit_that_a_person_undid_is_not_made_again(topic, ann):
    find = make_resource(topic, "Find")
    corrections.spread(suggested(topic, ann, {}, {"publisher": "Kew"})[0], ann)
    decisions.undo(find.decisions.get(), ann)
    corrections.apply_corrections(find)
    assert column("publisher") == {"Find": ""}


@pytest.mark.parametrize(("button", "left"), [({}, "Kew"), ({"undo": "Undo"}, "Home")])
def test_it_is_offered_on_a_resources_page_then_listed_and_removed_or_undone(topic, ann, client, button, left):
    source, _, approved = (make_resource(topic, title, publisher="Home") for title in ("Source", "Waiting", "Public"))
    decision = decisions.edit(source, ann, {"publisher": "Kew"})
    client.force_login(ann)
    assert "2 other finds" in client.get(reverse("admin:catalog_resource_change", args=[source.pk])).text
    page = client.post(reverse("admin:review-spread", args=["wood", decision.pk, "publisher"]), follow=True).text
    assert "Publisher from “Home” to “Kew”" in page
    pk = Correction.objects.get().pk
    assert client.get("/admin/catalog/decision/", {"correction__id__exact": pk}).context["cl"].result_count == 2
    approved.refresh_from_db()
    decisions.approve(approved, ann)
    client.post(reverse("admin:review-remove-correction", args=["wood", pk]), button)
    corrections.apply_corrections(make_resource(topic, "Later", publisher="Home"))
    assert column("publisher") == {"Waiting": left, "Public": "Kew", "Later": "Home"}
