import pytest

from catalog.editorial.origins import allow_origin
from catalog.visits import counter as counting
from catalog.visits import report
from catalog.visits.counter import counter
from tests.catalog.collecting import BROWSER, collect
from tests.catalog.publishing import described, publish
from tests.conftest import unavailable
from tests.web import Site

WORKSPACE = "/admin/topics/wood/"
TEXT = """Write to **the wood desk** at desk@example.org, or see https://library.example.org/help.

# Opening hours

- Monday to Friday
- Saturday *morning*"""


@pytest.fixture
def curator_page(page, admin_client, live_server):
    page.context.add_cookies([{"name": "sessionid", "value": admin_client.session.session_key, "url": live_server.url}])
    return page


@pytest.fixture
def visitor_page(page, live_server, monkeypatch):
    monkeypatch.setattr(counting, "FLUSH_SECONDS", 3600)
    yield page.context.browser.new_context(base_url=live_server.url, user_agent=BROWSER).new_page()
    counter.flush()


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def test_a_curator_publishes_a_collection_and_only_the_named_site_can_frame_it(curator_page, visitor_page, topic):
    page, visitor = curator_page, visitor_page
    kiln, _ = publish(topic, "Solar kilns"), publish(topic, "Milling logs")
    page.goto(f"/topics/wood/resources/{kiln.pk}/")
    press(page, "Add to a collection", "link")
    page.get_by_label("Title of the new collection").fill("Start here")
    press(page, "Add")
    page.get_by_label("Note on Solar kilns").fill("Read this **second**.")
    page.get_by_role("searchbox").fill("logs")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    press(page, "Add: Milling logs")
    press(page, "Move up: Milling logs")
    assert visitor.goto("/topics/wood/collections/start-here/").status == 404
    press(page, "Save and publish")
    press(page, "Edit its title and introduction, feature it or hide it", "link")
    page.get_by_label("Feature it on the home page").check()
    press(page, "Save")

    visitor.goto("/topics/wood/")
    press(visitor, "Start here", "link")
    assert visitor.locator(".entry h3").all_inner_texts() == ["Milling logs", "Solar kilns"]
    assert visitor.locator(".note strong").inner_text() == "second"

    with Site() as named, Site() as other:
        press(page, "Show it in your own site", "link")
        page.get_by_label("Your site’s address").fill(named.url("/guides/wood"))
        press(page, "Allow this site")
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.get_by_role("button", name="Copy the snippet").click()
        page.get_by_role("button", name="Copied").wait_for()
        snippet = page.evaluate("navigator.clipboard.readText()")
        visitor.goto(named.serve("/", snippet))
        titles = visitor.frame_locator("iframe").locator("h3")
        titles.last.wait_for()
        assert titles.all_inner_texts() == ["Milling logs", "Solar kilns"]
        for site, markup in ((other, snippet), (named, snippet.replace("/embed/", "/"))):
            with visitor.expect_console_message(lambda line: "frame-ancestors" in line.text):
                visitor.goto(site.serve("/refused", markup))
            assert visitor.frame_locator("iframe").locator(".entry").count() == 0


def test_a_visitor_searches_in_a_frame_and_follows_a_real_address(visitor_page, topic, live_server):
    page = visitor_page
    with Site() as library, Site() as publisher:
        allow_origin(topic, library.url())
        address = publish(topic, "Solar kilns", url=publisher.serve("/kilns", "The work")).url
        for title in ("Kiln schedules", "Logs"):
            publish(topic, title)
        embed = f"{live_server.url}/topics/wood/embed/search/?page_size=1&sort=added"
        page.goto(library.serve("/", f'<iframe src="{embed}" width="800" height="600"></iframe>'))
        frame = page.frame_locator("iframe")
        frame.locator("[name=q]").fill("kiln")
        frame.get_by_role("button", name="Search").click()
        frame.get_by_text("Page 1 of 2").wait_for()
        frame.get_by_role("link", name="Next").click()
        frame.get_by_text("Page 2 of 2").wait_for()
        frame.get_by_role("link", name="Previous").click()
        frame.get_by_role("link", name="Next").click()
        with page.context.expect_page() as opened:
            frame.get_by_role("link", name="Solar kilns").click()
        record = opened.value
        record.wait_for_load_state()
        record.reload()
        link = record.get_by_role("link", name="Open at")
        assert link.get_attribute("href") == address
        link.click()
        record.wait_for_url(address)
        for _ in range(100):  # the beacon may arrive after the browser has left
            counter.flush()
            if topic.visit_counts.filter(action="followed").exists():
                break
            page.wait_for_timeout(100)
    assert list(report.monthly_totals(topic).values()) == [
        {"searched": 1, "found nothing": 0, "opened": 1, "followed": 1}
    ]
    assert page.context.cookies() == []


def test_axe_finds_nothing_and_no_page_overflows_a_phone(curator_page, topic):
    try:
        from axe_playwright_python.sync_playwright import Axe
    except ImportError:
        unavailable("axe-playwright-python")
    page, faults = curator_page, []
    page.add_init_script(Axe().axe_script)
    topic.description = "Wood from **city trees**, chosen by [the library](https://library.example.org/)."
    topic.save()
    kiln = described(topic)
    collection = collect(topic, kiln, note="The *best* short account. See www.example.org.", introduction=TEXT)
    collect(topic, described(topic, "Milling street trees"), publish(topic, "Slabs" + "x" * 60))
    own = topic.info_pages.create(title="Contact", text=TEXT, is_published=True, is_in_header=True)
    allow_origin(topic, "https://library.example.org")
    for _ in range(2):
        counter.count_search(topic, "black walnut", found_nothing=True)
        counter.count_resource(topic, "opened", kiln.pk)
    counter.flush()
    public = ["", "pages/contact/", "collections/", "collections/start-here/", "search/?q=kiln"]
    public += ["embed/search/?q=kiln&page_size=1", "embed/collections/start-here/"]
    private = ["", f"{collection.pk}/?q=kiln", f"pages/{own.pk}/", f"add/?resource={kiln.pk}", "embed/"]
    paths = [f"/topics/wood/{path}" for path in public] + [f"{WORKSPACE}collections/{path}" for path in private]
    for path in [*paths, f"{WORKSPACE}reports/visitors/"]:
        for scheme, width in (("light", 1280), ("dark", 360)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.goto(path).ok  # afresh, since the admin fades from one scheme to the other
            found = page.evaluate("axe.run()")["violations"]
            faults += [(path, scheme, one["id"], one["nodes"][0]["html"][:120]) for one in found]
        if page.evaluate("document.documentElement.scrollWidth") > 360:
            faults.append((path, "scrolls sideways"))
    assert not faults, "\n".join(map(str, faults))
