import pytest
from django.test import Client
from playwright.sync_api import expect

from catalog.models import ModelDraft, Resource
from catalog.moderation import decisions
from tests.factories import make_resource

VALUES = {
    "title": "Drying <b>Oak</b>",
    "authors": ["Ann Lee", "Kew"],
    "corporate_authors": ["Kew"],
    "published": "2019",
    "publisher": "",
    "synopsis": "Zebrawood dries slowly.",
    "language": "cy",
    "category": "Pests",
}


@pytest.fixture
def draft(topic):
    topic.criteria = "Quinces only."
    topic.save()
    guess = {"publisher": "Home", "doubtful": ["publisher"], "categories": ["Milling", "Pests"]}
    find = make_resource(topic, "Note 12", text="A kiln.", published="2019-05", **guess)
    verdict = {"criteria": topic.criteria, "meets_criteria": False, "reason": "Zebrawood is no fruit."}
    return ModelDraft.objects.create(resource=find, model="small-1", values=VALUES, answered_with=1, **verdict)


def test_it_spares_edited_fields_finer_dates_and_values_that_are_no_guess(draft):
    draft.resource.edited_fields, draft.resource.doubtful = ["title", "authors", "primary_category"], []
    assert draft.suggestions().keys() == {"synopsis", "language"}


def test_a_verdict_on_earlier_criteria_is_not_shown(client, moderator, topic, draft):
    def card():
        return client.post("/admin/catalog/resource/review/wood/next/").json()["card"]

    assert "Says it fails the criteria" in card()
    topic.criteria = "Anything."
    topic.save()
    assert "Says it" not in card()


def test_nothing_of_it_is_published_by_an_approval(moderator, draft):
    decisions.approve(draft.resource, moderator)
    for path in (
        "/topics/wood/",
        f"/topics/wood/resources/{draft.pk}/",
        "/api/v1/topics/",
        "/api/v1/topics/wood/resources/",
    ):
        reply = Client().get(path, follow=True)
        assert reply.status_code == 200
        assert not any(word in reply.text for word in ("Zebrawood", "Quinces", "small-1"))


def test_one_key_fills_the_boxes_and_the_approval_saves_them_as_the_moderators_edits(browser_of, moderator, draft):
    page = browser_of(moderator)
    title, panel = page.locator("#id_title"), page.get_by_role("region", name="A language model’s draft")
    expect(panel).to_contain_text("Drying <b>Oak</b>", timeout=30_000)
    page.locator("#id_synopsis").fill("My own words.")
    page.keyboard.press("Escape")
    for expected in (VALUES["title"], "Note 12", VALUES["title"]):
        page.keyboard.press("l")
        expect(title).to_have_value(expected)
    expect(page.locator("#id_language")).to_be_visible()
    panel.get_by_role("button", name="Language").click()
    assert Resource.objects.get().title == "Note 12"
    page.keyboard.press("a")
    expect(page.locator("#said")).to_contain_text("Approved", timeout=30_000)

    saved = Resource.objects.get()
    assert (saved.title, saved.authors, saved.corporate_authors) == (VALUES["title"], ["Ann Lee", "Kew"], ["Kew"])
    assert (saved.published, saved.publisher, saved.synopsis, saved.language) == ("2019-05", "", "My own words.", "")
    assert [category.name for category in saved.categories] == ["Pests", "Milling"]
    assert {"title", "authors", "publisher"} <= set(saved.edited_fields)
    assert saved.decisions.get().user == moderator
