"""From an empty installation to a published resource, in real Chromium and with no shell."""

import re

import pytest

from catalog.models import Resource
from knowledgebase import first_account
from knowledgebase.samples.server import SampleWeb

EXAMPLES = {
    "milling": "A small sawmill turns urban wood into lumber. The sawmill dries the lumber in a kiln.",
    "pests": "Ash killed by the emerald ash borer is good urban wood. Arborists take the logs to a sawmill for lumber.",
    "makers": "Makers buy urban wood as slabs. The slabs come from a sawmill, and dry in a kiln before they are sold.",
    "towns": "Towns that keep their logs can sell urban wood. Arborists cut the logs long enough for lumber or slabs.",
}


@pytest.mark.django_db(transaction=True)
def test_a_curator_goes_from_an_empty_installation_to_a_published_resource(page, run_tasks):
    def press(name):
        page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).click()

    def work(name):
        """Start a job, see its progress page, and let a worker run it. The page moves on by itself."""
        press(name)
        page.get_by_text("Waiting to start").wait_for()
        run_tasks()
        page.wait_for_url(re.compile(r"\?job="))

    page.goto(first_account.link())
    page.get_by_label("Username").fill("curator")
    for box in page.locator("[type=password]").all():
        box.fill("a long passphrase")
    press("Make the account")

    press("Start a topic")
    page.get_by_label("Name your topic").fill("Town timber")
    press("Next: keywords")

    press("Propose from examples")
    files = [
        {"name": f"{name}.txt", "mimeType": "text/plain", "buffer": text.encode()} for name, text in EXAMPLES.items()
    ]
    page.get_by_label("Upload documents").set_input_files(files)
    work("Propose keywords")
    page.get_by_label("Tick all").check()
    page.get_by_label("Tick all").uncheck()
    for keyword in ("urban wood", "sawmill", "lumber", "kiln"):
        page.get_by_label(keyword, exact=True).check()
    press("Add the ticked keywords")
    page.get_by_text("Keywords: 4 added").wait_for()

    press("Next: categories")
    page.get_by_label("Name").fill("Milling")
    page.get_by_label("Keywords").fill("sawmill, kiln")
    press("Add the category")

    press("Next: seeds")
    with SampleWeb() as web:
        page.get_by_label("Paste addresses").fill("\n".join(web.seeds("urban-wood")))
        work("Add seeds")
        press("Next: trial crawl")
        work("Crawl 200 pages")
    press("Next: near misses")
    press("Next: first review")
    page.locator(".review-card").first.wait_for()

    with page.expect_response(lambda reply: reply.request.method == "POST" and re.search(r"/\d+/$", reply.url)):
        page.get_by_role("button", name=re.compile("^Approve")).first.click()
    approved = Resource.objects.public().get()

    page.context.clear_cookies()
    page.goto("/topics/town-timber/")
    page.locator("[name=q]").first.fill(approved.found_keywords.first().keyword)
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("/search/"))
    assert page.get_by_role("link", name=approved.title).first.is_visible()
