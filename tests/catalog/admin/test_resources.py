import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import html

from catalog.models import Decision, Resource, Tombstone
from catalog.moderation import decisions
from catalog.moderation.merge import merge
from tests.factories import make_moderator, make_resource

LIST = "/admin/catalog/resource/"
DECISIONS = "/admin/catalog/decision/"


def test_the_list_searches_filters_and_sorts(topic, client, moderator):
    make_resource(topic, "A", authors=["Ann Lee"], aside="gate", score=0.9)
    make_resource(topic, "B", status="approved", flag="Parked", categories=["Milling", "Pests"], health="dead")
    make_resource(topic, "C", url="https://mill.org/c", type="report", score=0.1)
    pests = topic.categories.get(name="Pests").pk
    expected = {"": "CBA", "q=lee": "A", "q=mill.org": "C", "aside=yes": "A", "aside=gate": "A", "aside=no": "CB"}
    expected |= {"flagged=yes": "B", f"category={pests}": "B", "category=none": "CA", "category=x": "", "o=-5": "ABC"}
    expected |= {"health__exact=dead": "B", "type__exact=report": "C", "status__exact=pending": "CA"}
    lists = {query: client.get(f"{LIST}?{query}").context["cl"].result_list for query in expected}
    assert {query: "".join(map(str, rows)) for query, rows in lists.items()} == expected


@pytest.mark.parametrize("url", [LIST, DECISIONS])
def test_a_list_makes_no_more_queries_as_it_grows(topic, client, moderator, url):
    counts = []
    for more in (1, 5):
        for _ in range(more):
            decisions.approve(make_resource(topic, categories=["Pests"]), moderator)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_bulk_verdict_leaves_alone_what_someone_else_decided_after_the_list_was_drawn(topic, client, moderator):
    mine, theirs = make_resource(topic), make_resource(topic)
    [as_of] = html.fromstring(client.get(LIST).text).xpath("//input[@name='as_of']/@value")
    decisions.reject(theirs, make_moderator("bob"))
    sent = {"action": "approve", "_selected_action": [mine.pk, theirs.pk], "as_of": as_of, "index": 0}
    assert "Left alone: 1 resource" in client.post(LIST, sent, follow=True).text
    assert list(Resource.objects.public()) == [mine]


def test_select_all_decides_only_what_the_list_held_and_as_it_was(topic, client, moderator):
    first, rewritten, *_ = [make_resource(topic) for _ in range(53)]
    returning = make_resource(topic, aside="gate")
    queue = LIST + "?status__exact=pending&aside=no"
    [as_of] = html.fromstring(client.get(queue).text).xpath("//input[@name='as_of']/@value")
    newcomer = make_resource(topic)
    Resource.objects.filter(pk=returning.pk).update(aside="")
    Resource.objects.filter(pk=rewritten.pk).update(title="Read again")
    sent = {"action": "approve", "_selected_action": [first.pk], "select_across": 1, "as_of": as_of, "index": 0}
    page = client.post(queue, sent, follow=True).text
    assert all(words in page for words in ("Approved: 52 resources", "Left alone: 3 resources"))
    assert set(Resource.objects.queued()) == {rewritten, returning, newcomer}


def test_undoing_all_decisions_leaves_those_made_after_the_list_was_drawn(topic, client, moderator):
    seen = decisions.approve(make_resource(topic), None)
    [as_of] = html.fromstring(client.get(DECISIONS).text).xpath("//input[@name='as_of']/@value")
    later = decisions.approve(make_resource(topic), None)
    client.post(DECISIONS, {"action": "undo_all", "_selected_action": [seen.pk], "select_across": 1, "as_of": as_of})
    assert list(Resource.objects.public()) == [later.resource]


def test_save_and_approve_publishes_what_the_page_showed(topic, client, moderator, fields_of):
    url = f"{LIST}{make_resource(topic, 'Shown').pk}/change/"
    fields = fields_of(client.get(url).text)
    Resource.objects.update(title="Unseen")
    client.post(url, fields | {"verdict": "approve"})
    assert Resource.objects.public().get().title == "Shown"


def test_a_merged_resource_shows_its_authors_as_names(topic, client, moderator):
    copy = make_resource(topic, authors=["Ann Writer", "Bo Lee"])
    merge(copy, make_resource(topic), None)
    page = html.fromstring(client.get(f"{LIST}{copy.pk}/change/").text)
    assert "Ann Writer; Bo Lee" in page.xpath("//div[@class='readonly']/text()")


def test_a_resource_is_edited_and_brought_back_on_its_page_which_then_tells_its_history(
    topic, client, moderator, fields_of
):
    resource = make_resource(topic, "Old title", aside="keyword", keywords={"white ash": 2})
    url = f"{LIST}{resource.pk}/change/"
    client.post(url, fields_of(client.get(url).text) | {"title": "New", "verdict": "bring_back"})
    assert Resource.objects.queued().values_list("title", "edited_fields", "keep_in_queue").get() == (
        "New",
        ["title"],
        1,
    )
    page = client.get(url).text
    assert all(words in page for words in ("Put in the queue by mo", "Old title", "Holds an exclusion", "white ash"))


def test_a_stale_page_or_a_taken_address_saves_nothing(topic, client, moderator, fields_of):
    resource, other = make_resource(topic), make_resource(topic)
    url = f"{LIST}{resource.pk}/change/"
    fields = fields_of(client.get(url).text)
    assert "belongs to another resource" in client.post(url, fields | {"url": other.url}).text
    decisions.edit(resource, None, {"title": "Theirs"})
    assert "Someone else changed this" in client.post(url, fields | {"title": "Mine"}).text
    assert (Resource.objects.get(pk=resource.pk).title, Decision.objects.count()) == ("Theirs", 1)


def test_a_resource_is_added_by_hand_once(topic, client, moderator):
    sent = {"topic": topic.pk, "url": "www.mill.org/guide?utm_source=x", "title": "Guide"}
    client.post(LIST + "add/", sent)
    assert "belongs to another resource" in client.post(LIST + "add/", sent).text
    added = Resource.objects.queued().values_list("addresses__url", "site", "title", "origin", "decisions__who").get()
    assert added == ("https://www.mill.org/guide", "mill.org", "Guide", "added", "mo")


def test_deleting_takes_the_merged_copies_leaves_tombstones_and_keeps_the_decisions(topic, admin_client):
    keeper, copy = make_resource(topic, status="approved"), make_resource(topic)
    decision = merge(copy, keeper, None)
    assert "has been merged into" in admin_client.get(f"{LIST}{copy.pk}/change/").text
    admin_client.post(LIST, {"action": "delete_selected", "_selected_action": [keeper.pk], "post": "yes"})
    assert set(Tombstone.objects.values_list("resource_id", flat=True)) == {keeper.pk, copy.pk}
    assert "A deleted resource" in admin_client.get(f"{DECISIONS}{decision.pk}/change/").text


def test_resources_chosen_in_the_list_are_merged_and_separated_again(topic, client, moderator, fields_of):
    copy, keeper = make_resource(topic), make_resource(topic, status="approved")
    url = client.post(LIST, {"action": "merge", "_selected_action": [copy.pk, keeper.pk]}).url
    fields = fields_of(client.get(url).text)
    assert "Nothing was merged" in client.post(url, fields | {"keeper": copy.pk}, follow=True).text
    client.post(url, fields | {"keeper": keeper.pk})
    separate = reverse("admin:separate", args=[keeper.addresses.get(url=copy.url).pk])
    assert copy.url in client.get(separate).text
    client.post(separate)
    assert list(Resource.objects.queued()) == [copy]


def test_decisions_are_told_in_plain_words_and_undone_but_never_changed(topic, admin_client):
    resource = make_resource(topic, categories=["Milling"])
    first = decisions.edit(resource, None, {"primary_category": topic.categories.get(name="Pests")})
    second, third = decisions.approve(resource, None), decisions.reject(resource, None)
    page = html.fromstring(admin_client.get(f"{DECISIONS}{first.pk}/change/").text)
    assert page.xpath("//table[@class='changes']/tbody//*/text()") == ["Primary category", "Milling", "Pests"]
    for path in ("add/", f"{first.pk}/change/", f"{first.pk}/delete/"):
        assert admin_client.post(DECISIONS + path).status_code == 403
    admin_client.post(reverse("admin:undo", args=[third.pk]))
    admin_client.post(DECISIONS, {"action": "undo_all", "_selected_action": [first.pk, second.pk]})
    assert Resource.objects.queued().get().primary_category.name == "Milling"
