"""What reaches the moderator when a visitor suggests a link."""

import pytest
from django.template.loader import render_to_string

from crawler.discovery.suggestions import suggest
from tests.crawling import article, crawl
from tests.factories import make_resource
from tests.watching import fresh

pytestmark = pytest.mark.django_db(transaction=True)


def test_what_a_machine_set_aside_comes_back_with_the_note_and_what_people_decided_does_not(topic):
    aside, queued = make_resource(topic, aside="relevance"), make_resource(topic)
    for resource in (aside, queued, make_resource(topic, aside="rule"), make_resource(topic, status="rejected")):
        suggest(topic, resource.url, "We use it daily.", "127.0.0.1")
    assert set(topic.resources.queued()) == {aside, queued}
    assert fresh(aside).keep_in_queue
    assert fresh(aside).visitor_notes == fresh(queued).visitor_notes == ["We use it daily."]


def test_the_moderator_is_told_of_a_link_that_is_dead_unindexable_or_listed_already(topic, site):
    crawl(topic, listed := site.serve("/listed", article("Ash")))
    topic.resources.update(status="approved")
    links = {
        site.url("/gone"): "could not read it. The server answered 404",
        site.serve("/shy", article("Elm", head='<meta name="robots" content="noindex">')): "asks not to be indexed",
        site.serve("/moved", status=301, headers={"Location": listed}): "“Ash”, which is published already",
    }
    good = site.serve("/good", article("Oak"))
    for address in [*links, good]:
        suggest(topic, address, "", "127.0.0.1")

    def card(address):
        return render_to_string("moderating/parts/why.html", {"resource": topic.resources.get(url=address)})

    assert "has not checked this link yet" in card(good)
    crawl(topic)
    assert [words for address, words in links.items() if words not in card(address)] == []
    assert 'class="note"' not in card(good)
