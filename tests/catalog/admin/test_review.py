import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from catalog.exchange.importing import import_records
from catalog.models import Resource, Thumbnail
from catalog.moderation import decisions
from crawler.frontier.url_rules import add_rule
from tests.factories import make_moderator, make_resource

SCREEN = "/admin/catalog/resource/review/wood/"


@pytest.fixture
def take(client, moderator, fields_of):
    """Takes the next card, and gives a function that decides on it."""

    def take():
        fields = fields_of(client.post(SCREEN + "next/").json()["card"])
        pk = Resource.objects.get(claimed_by=moderator).pk
        return lambda verdict, **typed: client.post(f"{SCREEN}{pk}/", fields | typed | {"verdict": verdict})

    return take


def test_a_card_says_why_it_is_here_and_keeps_crawled_text_as_text(topic, client, moderator):
    signals = [{"name": "refresh", "points": 20, "evidence": "<i>every 5 s"}]
    why = {"weighty_terms": ["slabs"], "found_via": "https://hub.org/", "signals": signals, "notes": ["Tika read it."]}
    make_resource(topic, "<i>T", text="<i>A kiln", keywords={"lumber": 7}, other_urls=["https://b.org/pdf"], **why)
    make_resource(topic, "<i>T", url="https://twin.org/", status="approved")
    card = client.post(SCREEN + "next/").json()["card"]
    wanted = ["kiln</mark>", "×7", "slabs", "hub.org", "Refresh +20", "every 5 s", "Tika read", "b.org/pdf", "twin.org"]
    assert [words for words in wanted if words not in card] == []
    assert "<i>" not in card


def test_an_approval_publishes_what_was_shown_even_if_the_crawler_changed_it_meanwhile(topic, take):
    resource = make_resource(topic, "Two\nlines", synopsis="A.\nB. ", authors=["X; Y", "Z"], categories=["Pests"])
    decide = take()
    Resource.objects.update(published="2020", doi="10.1/x", title="Unseen")
    assert decide("approve").json()["waiting"] == 0
    resource.refresh_from_db()
    assert (resource.status, resource.title, resource.published, resource.doi) == ("approved", "Two\nlines", "", "")
    assert resource.edited_fields == []


def test_an_approval_is_of_the_category_that_was_shown(topic, take):
    make_resource(topic, categories=["Pests"])
    decide = take()
    Resource.objects.update(primary_category=topic.categories.first())
    decide("approve")
    assert Resource.objects.get().primary_category.name == "Pests"


@pytest.mark.parametrize("rejection", ["off topic", "duplicate", "poor quality"])
def test_each_rejection_is_recorded_as_its_own_kind(topic, take, rejection):
    make_resource(topic)
    take()(rejection.replace(" ", "_"))
    assert Resource.objects.values_list("status", "rejection").get() == ("rejected", rejection)


def test_skipping_keeps_the_edits_and_frees_the_item(topic, take):
    make_resource(topic)
    take()("skip", authors="Ann Lee;\r\n Forest  Service ;")
    assert Resource.objects.queued().values_list("authors", "claimed_by").get() == (["Ann Lee", "Forest Service"], None)


def test_whatever_an_import_lets_in_can_be_approved(topic, take):
    import_records(
        topic, [{"url": "example.org", "title": "t" * 5000, "authors": ["a" * 5000], "synopsis": "s" * 10**5}]
    )
    decide = take()
    assert decide("approve", title="t" * 5001).status_code == 422
    assert decide("approve").status_code == 200


def test_a_name_with_a_semicolon_stays_whole_when_another_is_added(topic, client, moderator, fields_of):
    resource = make_resource(topic, authors=["Forests; Parks"])
    fields = fields_of(client.post(SCREEN + "next/").json()["card"])
    client.post(f"{SCREEN}{resource.pk}/", fields | {"verdict": "skip", "authors": fields["authors"] + "\r\nAnn Lee"})
    assert Resource.objects.get().authors == ["Forests; Parks", "Ann Lee"]


def test_a_mistake_comes_back_with_what_was_typed(topic, take):
    make_resource(topic)
    reply = take()("approve", title="Typed", published="May")
    assert (reply.status_code, topic.decisions.count()) == (422, 0)
    assert all(words in reply.json()["card"] for words in ("Typed", "Write a date as"))


def test_someone_elses_verdict_stands(topic, take):
    resource = make_resource(topic)
    decide = take()
    decisions.reject(resource, make_moderator("bob"))
    reply = decide("approve")
    assert (reply.status_code, Resource.objects.get().status) == (409, "rejected")
    assert "Rejected by bob" in reply.json()["message"]


def test_after_someone_elses_edit_sending_again_keeps_both(topic, take, client, fields_of):
    resource = make_resource(topic)
    decide = take()
    decisions.edit(resource, make_moderator("bob"), {"title": "Bob's"})
    card = decide("approve", published="2020").json()["card"]
    assert "Edited by bob, who changed the title" in card
    client.post(f"{SCREEN}{resource.pk}/", fields_of(card) | {"verdict": "approve"})
    assert Resource.objects.public().values_list("title", "published").get() == ("Bob's", "2020")


def test_a_clash_with_someone_elses_edit_quotes_theirs_and_keeps_mine_in_the_box(topic, take, fields_of):
    resource = make_resource(topic)
    decide = take()
    decisions.edit(resource, None, {"title": "Theirs"})
    for verdict in ("approve", "skip"):
        card = decide(verdict, title="Mine").json()["card"]
        assert ("would replace “Theirs”" in card, fields_of(card)["title"]) == (True, "Mine")


def test_a_find_whose_site_was_excluded_meanwhile_is_not_published_without_a_warning(topic, take):
    make_resource(topic, url="https://a.org/")
    decide = take()
    add_rule(topic, "site", "a.org")
    reply = decide("approve")
    assert (reply.status_code, Resource.objects.public().count()) == (422, 0)
    assert "a.org is an excluded site" in reply.json()["card"]


def test_an_emptied_title_is_not_approved(topic, take):
    make_resource(topic)
    assert "Give it a title" in take()("approve", title=" ").json()["card"]
    assert not Resource.objects.public().exists()


def test_a_merge_passes_typed_edits_to_the_keeper_unless_a_person_wrote_its_value(topic, take, client):
    keeper = make_resource(topic, status="approved", publisher="Kew", edited_fields=["publisher"])
    copy = make_resource(topic)
    reply = take()("merge", keeper=keeper.pk, published="2020", publisher="FAO").json()
    assert "keeps its own publisher" in reply["message"]
    fields = Resource.objects.order_by("pk").values_list("published", "publisher")
    assert list(fields.all()) == [("2020", "Kew"), ("2020", "FAO")]
    client.post(f"{SCREEN}{copy.pk}/back/", {"decision": reply["decision"]})
    assert list(fields.all()) == [("", "Kew"), ("", "")]


def test_nothing_is_merged_into_a_twin_that_was_rejected_meanwhile(topic, take):
    make_resource(topic, score=0.9)
    twin = make_resource(topic)
    decide = take()
    decisions.reject(twin, None, "poor quality")
    assert "Nothing was merged" in decide("merge", keeper=twin.pk).json()["card"]
    assert Resource.objects.queued().count() == 1


def test_a_request_that_is_sent_again_is_carried_out_once(topic, take):
    make_resource(topic)
    decide = take()
    first = decide("approve").json()["decision"]
    assert (decide("approve", again="yes").json()["decision"], topic.decisions.count()) == (first, 1)


def test_a_card_shows_the_first_page_of_a_pdf(topic, client, moderator):
    resource = make_resource(topic)
    Thumbnail.objects.create(resource=resource, image=b"a picture")
    address = reverse("admin:review-first-page", args=["wood", resource.pk])
    assert address in client.post(SCREEN + "next/").json()["card"]
    assert client.get(address).content == b"a picture"


def test_a_merge_from_the_screen_can_be_undone_there(topic, take, client, moderator):
    keeper, copy = make_resource(topic, status="approved"), make_resource(topic)
    decision = take()("merge", keeper=keeper.pk).json()["decision"]
    assert keeper.addresses.count() == 2
    client.post(f"{SCREEN}{copy.pk}/back/", {"decision": decision})
    assert (keeper.addresses.count(), Resource.objects.queued().get().claimed_by) == (1, moderator)


def test_an_empty_queue_says_where_the_rest_is(topic, client, moderator):
    make_resource(topic, aside="gate")
    assert "the 1 set aside" in client.post(SCREEN + "next/").json()["empty"]


@pytest.mark.parametrize("seen", ["x", "²", "9" * 30, "1 " * 2001], ids=len)
def test_a_bad_list_of_ids_is_refused(topic, client, moderator, seen):
    assert client.post(SCREEN + "next/", {"seen": seen}).status_code == 400


def test_every_page_needs_the_permission_and_every_write_a_post(topic, client, moderator):
    pk = make_resource(topic).pk
    writes = [*(SCREEN + path for path in ("next/", "hold/", f"{pk}/", f"{pk}/back/")), reverse("admin:undo", args=[1])]
    pages = [SCREEN, reverse("admin:review-topics"), reverse("admin:merge"), reverse("admin:separate", args=[1])]
    assert {client.get(url).status_code for url in writes} == {405}
    client.force_login(User.objects.create(username="staff", is_staff=True))
    assert {client.post(url).status_code for url in writes + pages} == {403}
    client.logout()
    assert all("/login/" in client.post(url).url for url in writes + pages)
