import pytest

from crawler.judging.links.features import LinkFeatures, LinkObservation, gather
from crawler.services import missed
from tests.crawling import article
from tests.watching import make_url

pytestmark = pytest.mark.django_db(transaction=True)


def test_only_what_is_probably_good_and_was_kept_from_the_crawler_is_listed(topic):
    named = gather(b"", LinkObservation(1, LinkFeatures(referrers=1, core=1)))
    for name, state, fields in [
        ("scan", "unreadable", {"cause": "no text", "priority": 0.9}),
        ("app", "needs js", {"cause": "needs browser", "priority": 0.8}),
        ("refused", "failed", {"cause": "http status", "status_code": 403, "priority": 0.7}),
        ("named", "failed", {"cause": "too large", "priority": 0.1, "evidence": named}),
        ("unlikely", "failed", {"cause": "too large", "priority": 0.1}),
        ("gone", "failed", {"cause": "http status", "status_code": 404}),
        ("retried", "later", {"cause": "http status", "status_code": 429}),
    ]:
        make_url(topic, f"https://a.example/{name}", state, **fields)
    listed = [(miss.url.address.rpartition("/")[2], miss.obstacle) for miss in missed.unread_pages(topic)]
    assert listed == [("scan", "A scan"), ("app", "Needs JavaScript"), ("refused", "Blocked"), ("named", "Too large")]


@pytest.mark.parametrize("is_there", [False, True])
def test_the_advice_depends_on_what_is_installed(curator, topic, monkeypatch, is_there):
    monkeypatch.setattr(missed, "has_browser", lambda: is_there)
    monkeypatch.setattr(missed.shutil, "which", lambda name: name if is_there else None)
    make_url(topic, "https://a.example/scan", "unreadable", cause="no text")
    make_url(topic, "https://a.example/app", "unreadable", cause="needs browser")
    text = curator.open("missed")
    assert (text.count("Ask whoever runs the server"), text.count(">Try again<")) == ((0, 1) if is_there else (2, 0))


@pytest.mark.parametrize(("name", "state"), [("missed", "failed"), ("near-misses", "near miss")])
def test_a_row_that_is_added_joins_the_queue_and_leaves_its_list(curator, topic, site, name, state):
    url = make_url(topic, site.serve("/a", "No.", status=403), state, cause="http status", status_code=403)
    assert "Add this one</button>" in curator.open(name)
    after = curator.send(name, add=url.pk)
    assert "is in the review queue" in after
    assert "Add this one</button>" not in after
    assert topic.resources.queued().get().url == url.address


def test_one_row_is_tried_again(curator, topic, site):
    url = make_url(topic, site.serve("/a", article("Ash")), "failed", cause="http status", status_code=403)
    assert "Pages fetched again: 1. Finds: 1." in curator.send("missed", retry=url.pk)
