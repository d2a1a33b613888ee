"""What happens when a colleague, a second tab or the network changes something behind a moderator's card."""

import pytest
from playwright.sync_api import Expect

from catalog.models import Resource
from tests.factories import make_moderator, make_resource

LIST = "/admin/catalog/resource/"
expect = Expect()
expect.set_options(timeout=30_000)


@pytest.fixture
def bob(db):
    return make_moderator("bob")


def showing(page, title):
    expect(page.locator(".review-card:not([inert])")).to_have_attribute("data-title", title)


def renew(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def press(page, key, said):
    page.keyboard.press(key)
    expect(page.locator("#said")).to_contain_text(said)


def test_a_card_stays_under_a_typist_when_a_colleague_rejects_it(topic, browser_of, moderator, bob):
    first, *_ = [make_resource(topic, f"Item {n}", url=f"https://site{n}.invalid/") for n in range(3)]
    ann = browser_of(moderator)
    showing(ann, "Item 0")
    ann.locator("#id_synopsis").press_sequentially("A guide ")
    other = browser_of(bob, LIST)
    other.locator(f"[name=_selected_action][value='{first.pk}']").check()
    other.locator("[name=action]").select_option("off_topic")
    other.get_by_role("button", name="Go").click()
    expect(other.locator(".messagelist")).to_contain_text("Rejected")

    renew(ann)
    expect(ann.locator("#notice")).to_contain_text("Rejected by bob")
    ann.keyboard.type("for farmers")
    expect(ann.locator("#id_synopsis")).to_have_value("A guide for farmers")
    for key in ("Escape", "a", "r"):
        ann.keyboard.press(key)
    ann.get_by_role("button", name="Save my edits to it").click()
    showing(ann, "Item 1")
    assert Resource.objects.values_list("status", "synopsis").get(pk=first.pk) == ("rejected", "A guide for farmers")
    assert Resource.objects.queued().count() == 2


def test_a_colleagues_edits_are_shown_and_kept_on_the_card_and_on_the_resources_page(topic, browser_of, moderator, bob):
    on_card = make_resource(topic, "Old", categories=["Milling"])
    on_page = make_resource(topic, "Other", categories=["Milling"], aside="gate")
    ann, other = browser_of(moderator), browser_of(bob, LIST)

    def approve_after_bobs_edit(resource, approve):
        ann.locator("#id_published").fill("2020")
        other.goto(f"{LIST}{resource.pk}/change/")
        other.locator("#id_title").fill(f"Bob's {resource.pk}")
        other.locator("#id_primary_category").select_option(label="Pests")
        other.get_by_role("button", name="Save", exact=True).click()
        expect(other.locator(".messagelist")).to_contain_text("changed")
        approve()
        expect(ann.locator("#id_title")).to_have_value(f"Bob's {resource.pk}")
        assert not Resource.objects.public().filter(pk=resource.pk).exists()
        approve()

    approve_after_bobs_edit(on_card, lambda: ann.keyboard.press("Control+Enter"))
    expect(ann.locator("#said")).to_contain_text("Approved")
    ann.goto(f"{LIST}{on_page.pk}/change/")
    approve_after_bobs_edit(on_page, ann.get_by_role("button", name="Approve").click)
    expect(ann.locator(".messagelist")).to_contain_text("changed")
    published = Resource.objects.public().values_list("title", "published", "primary_category__name")
    assert set(published) == {(f"Bob's {each.pk}", "2020", "Pests") for each in (on_card, on_page)}


def test_cards_in_hand_follow_decisions_on_their_twins(topic, browser_of, moderator):
    first, second = (make_resource(topic, "Twin", url=f"https://{host}.invalid/") for host in "ab")
    page = browser_of(moderator)
    showing(page, "Twin")
    page.wait_for_load_state("networkidle")
    press(page, "d", "Rejected")
    expect(page.locator(".duplicates")).to_contain_text("Rejected: duplicate")
    expect(page.locator("[data-verdict=merge]")).to_have_count(0)
    press(page, "u", "Undone")
    page.locator("#id_published").fill("2020")
    page.keyboard.press("Escape")
    press(page, "m", "Merged")
    expect(page.locator(".duplicates")).to_contain_text(f"Also at {first.url}")
    expect(page.locator("#id_published")).to_have_value("2020")
    page.keyboard.press("m")
    press(page, "a", "Approved")
    assert Resource.objects.public().get() == second


def test_an_exclusion_and_its_undoing_both_reach_a_colleagues_card(topic, browser_of, moderator, bob):
    for number in range(5):
        make_resource(topic, f"Item {number}", url=f"https://a.invalid/{number}")
    ann = browser_of(moderator)
    showing(ann, "Item 0")
    ann.wait_for_load_state("networkidle")
    other = browser_of(bob)
    showing(other, "Item 4")
    press(ann, "x", "excluded")
    other.keyboard.press("a")
    expect(other.locator(".review-card")).to_contain_text("a.invalid is an excluded site")
    assert not Resource.objects.public().exists()
    press(ann, "u", "Undone")
    expect(ann.locator(".review-card")).not_to_contain_text("excluded")
    renew(other)
    expect(other.locator("#notice")).to_be_visible()
    other.keyboard.press("n")
    expect(other.locator(".review-card")).not_to_contain_text("excluded")


def test_a_lost_reply_and_a_new_login_lose_nothing(topic, browser_of, moderator):
    for number in range(2):
        make_resource(topic, f"Item {number}", url=f"https://site{number}.invalid/")
    moderator.set_password("a long password")
    moderator.save()
    page = browser_of(moderator)
    showing(page, "Item 0")
    page.route(f"**/review/wood/{Resource.objects.first().pk}/", lose_the_reply, times=1)
    press(page, "a", "Approved: Item 0")
    expect(page.locator("#trouble")).to_be_empty()

    showing(page, "Item 1")
    page.locator("#id_synopsis").fill("Typed.")
    page.context.clear_cookies(name="sessionid")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#trouble")).to_contain_text("Log in again in another tab")
    with page.expect_popup() as opened:
        page.evaluate("open('/admin/login/?next=/admin/')")
    opened.value.locator("#id_username").fill("mo")
    opened.value.locator("#id_password").fill("a long password")
    opened.value.get_by_role("button", name="Log in").click()
    expect(opened.value.locator("#user-tools")).to_be_visible()
    press(page, "Control+Enter", "Approved: Item 1")
    assert list(Resource.objects.public().order_by("pk").values_list("synopsis", "version")) == [("", 2), ("Typed.", 2)]


def lose_the_reply(route):
    route.fetch()
    route.abort()
