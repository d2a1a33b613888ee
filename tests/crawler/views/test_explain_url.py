import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from crawler.frontier.url_rules import add_rule
from crawler.learning.rescoring import rescore
from crawler.models import Job, Url
from tests.factories import make_resource
from tests.watching import OFF_TOPIC, ON_TOPIC, fresh, make_url, submit
from tests.web import Site

PAGE = "/admin/topics/wood/try/"


@pytest.fixture
def site():
    with Site() as site:
        site.serve("/robots.txt", "User-agent: *\nDisallow: /private", content_type="text/plain")
        yield site


def test_a_crawled_page_shows_its_reason_and_trail_without_a_fetch(admin_client, topic):
    seed = make_url(topic, "https://a.invalid/", "hub", is_seed=True)
    hub = make_url(topic, "https://a.invalid/links", "hub", referrer=seed)
    page = make_url(topic, "https://b.invalid/", "failed", "It is <gone>.", referrer=hub, fetched_at=timezone.now())
    reply = submit(admin_client, PAGE, {"url": " https://b.invalid/?utm_source=x "})
    assert reply.context["history"].trail == [seed, hub, page]
    assert "It is &lt;gone&gt;." in reply.text
    assert not Job.objects.exists()


def test_a_trail_that_runs_in_a_circle_ends(admin_client, topic):
    one = make_url(topic, "https://a.invalid/1")
    two = make_url(topic, "https://a.invalid/2", referrer=one)
    Url.objects.filter(pk=one.pk).update(referrer=two)
    assert admin_client.get(PAGE, {"url": one.address}).context["history"].trail == [two, one]


def test_an_unknown_address_is_fetched_and_judged(admin_client, topic, site):
    reply = submit(admin_client, PAGE, {"url": site.serve("/bread", OFF_TOPIC)})
    assert "has not met a link" in reply.text
    assert "It would not be queued" in reply.text


def test_a_file_is_judged(admin_client, topic):
    reply = submit(admin_client, PAGE, {"file": SimpleUploadedFile("page.html", ON_TOPIC.encode())})
    assert "The verdict on page.html" in reply.text
    assert "It would be queued" in reply.text


def test_a_page_added_anyway_stays_in_the_queue_despite_rules_and_keywords(admin_client, topic, site):
    url = make_url(topic, site.serve("/bread", OFF_TOPIC), "off topic")
    add_rule(topic, "part", "bread")
    for _ in range(2):
        submit(admin_client, PAGE, {"url": url.address, "add": ""})
    rescore(topic)
    resource = topic.resources.queued().get()
    assert (resource.title, resource.origin, resource.decisions.first().who) == ("Bread", "added", "admin")
    assert (fresh(url).state, fresh(url).resource) == ("kept", resource)


def test_what_robots_txt_forbids_is_added_as_a_bare_address(admin_client, topic, site):
    reply = submit(admin_client, PAGE, {"url": site.serve("/private", ON_TOPIC), "add": ""})
    assert "robots.txt does not allow it" in reply.text
    assert (topic.resources.queued().get().title, site.paths) == ("", ["/robots.txt"])


def test_a_file_stands_in_for_the_page_at_its_address(admin_client, topic, site):
    file = SimpleUploadedFile("page.html", ON_TOPIC.encode())
    submit(admin_client, PAGE, {"url": site.url("/private"), "file": file, "add": ""})
    assert (topic.resources.get().title, site.paths) == ("Urban wood at the sawmill", [])


def test_adding_what_is_published_leaves_it_published(admin_client, topic, site):
    resource = make_resource(topic, url=site.serve("/wood", ON_TOPIC), status="approved")
    assert "published already" in submit(admin_client, PAGE, {"url": resource.url, "add": ""}).text
    assert topic.resources.get().status == "approved"


@pytest.mark.parametrize(
    ("data", "message"),
    [({}, "Give an address"), ({"url": "two words"}, "not a web address"), ({"add": ""}, "needs an address")],
)
def test_bad_input_is_explained(admin_client, topic, data, message):
    assert message in submit(admin_client, PAGE, data).text
