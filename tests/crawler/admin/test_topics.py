import pytest
from django.urls import reverse

from catalog.models import Topic
from tests.factories import make_topic


@pytest.mark.parametrize(
    ("model", "sought", "shown"),
    [
        ("catalog_topic", "wood", "Paused"),
        ("catalog_keyword", "ash", "white ash"),
        ("catalog_category", "beetle", "Pests"),
        ("catalog_example", "burl", "Turning"),
        ("crawler_seedquery", "slabs", "oak slabs"),
    ],
)
def test_each_list_is_searched_and_its_row_opens(curator, topic, model, sought, shown):
    topic.examples.create(title="Turning", text="A burl", key=1)
    topic.queries.create(text="oak slabs")
    reply = curator.client.get(reverse(f"admin:{model}_changelist"), {"q": sought})
    [row] = reply.context["cl"].result_list
    assert shown in reply.text
    assert str(row) in curator.open(reverse(f"admin:{model}_change", args=[row.pk]))


def test_a_keyword_saved_or_deleted_in_the_list_reaches_the_workers_and_stays_in_its_topic(curator, topic):
    revisions = [Topic.objects.get().revision]
    curator.send(reverse("admin:catalog_keyword_add"), topic=topic.pk, text="veneer", role="core")
    revisions.append(Topic.objects.get().revision)
    veneer = topic.keywords.get(text="veneer")
    change = reverse("admin:catalog_keyword_change", args=[veneer.pk])
    assert "already has “kiln”" in curator.send(change, text="kilns", role="core")
    curator.send(change, topic=make_topic("other").pk, text="veneer", role="core")
    revisions.append(Topic.objects.get(slug="wood").revision)
    assert topic.keywords.filter(text="veneer").exists()
    listed = reverse("admin:catalog_keyword_changelist")
    curator.send(listed, action="delete_selected", _selected_action=veneer.pk, post="yes")
    assert len({*revisions, Topic.objects.get(slug="wood").revision}) == 4


def test_topics_and_categories_are_deleted_only_through_the_workspace(curator, topic):
    category = topic.categories.first()
    for model, row in (("topic", topic), ("category", category)):
        curator.send(reverse(f"admin:catalog_{model}_delete", args=[row.pk]), post="yes")
        assert curator.at.startswith("/admin/topics/wood/")
        assert "delete_selected" not in curator.open(reverse(f"admin:catalog_{model}_changelist"))
    assert topic.categories.count() == 3
