import random
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from catalog.models import Resource
from catalog.moderation import decisions
from crawler.fetching.client import Response
from crawler.fetching.warc import ArchiveError, WarcWriter, warc_files
from crawler.frontier.url_rules import add_rule
from crawler.pipeline.archive import archive_folder, archive_writer, report_archive
from tests.crawling import article, crawl, elsewhere, url_at
from tests.web import HTML, Site


def reanalyse(*paths):
    call_command("reanalyse", "wood", *map(str, paths), stdout=(said := StringIO()))
    return said.getvalue().strip()


def page(name, body=None, **options):
    return Response(
        f"https://example.org/{name}", 200, {"Content-Type": HTML}, body or article(name).encode(), **options
    )


@pytest.fixture
def archived(topic, site):
    topic.archive_megabytes = 1
    topic.save()
    for name in "abc":
        site.serve(f"/{name}", article(f"Page {name}"))
    crawl(topic, site.serve("/", elsewhere("Ferries", "/a", "/b", "/c")))
    site.requests.clear()


def test_nothing_is_archived_unless_the_topic_asks(topic, site):
    crawl(topic, site.serve("/", article("Home")))
    with pytest.raises(CommandError, match="has no archive"):
        reanalyse()


def test_new_keywords_find_what_was_passed_over_with_no_request(topic, site, archived):
    for text, role in (("harbour", "core"), ("ferries", "subject"), ("ice", "subject")):
        topic.keywords.create(text=text, role=role)
    topic.revise()
    assert "New finds: 1." in reanalyse()
    assert "New finds" not in reanalyse()
    assert (topic.resources.queued().count(), url_at(topic, site.url()).state, site.paths) == (4, "kept", [])


def test_a_new_reading_respects_decisions_and_edits(topic, site, archived):
    topic.resources.update(title="Misread", synopsis="Misread")
    approved, edited, untouched = topic.resources.order_by("url")
    decisions.approve(approved, None)
    decisions.edit(edited, None, {"title": "Mine"})
    topic.keywords.filter(text="urban wood").delete()
    topic.revise()
    before = Resource.objects.values().get(pk=approved.pk)
    reanalyse()
    assert Resource.objects.values().get(pk=approved.pk) == before
    edited.refresh_from_db()
    untouched.refresh_from_db()
    assert (edited.title, "Urban wood" in edited.synopsis) == ("Mine", True)
    assert (untouched.title, untouched.aside) == ("Page c", "gate")


def test_other_files_are_read_as_far_as_they_are_whole_and_allowed(topic, tmp_path):
    add_rule(topic, "part", "shop")
    writer = WarcWriter(tmp_path, 10**6)
    for reply in (page("whole"), page("cut", truncated=True), page("shop")):
        writer.append(reply)
    (tmp_path / "notes.txt").write_text("No archive.")
    with pytest.raises(CommandError, match=r"notes\.txt is not a WARC file"):
        reanalyse(tmp_path / "notes.txt", *warc_files(tmp_path))
    assert [resource.url for resource in topic.resources.all()] == ["https://example.org/whole"]


def test_the_cap_holds_with_many_writers_and_the_curator_sees_when_it_is_reached(topic, admin_client):
    topic.archive_megabytes = 1
    topic.save()
    writers, chance = [archive_writer(topic) for _ in range(16)], random.Random(1)

    def write(rounds):
        for writer in writers * rounds:
            writer.append(page("noise", chance.randbytes(chance.choice([2000, 20_000]))))
            assert sum(path.stat().st_size for path in warc_files(archive_folder(topic))) <= 10**6
        report_archive(topic)
        return "It is full" in admin_client.get(reverse("curate:links", args=["wood"])).text

    assert [write(1), write(12)] == [False, True]
    with pytest.raises(ArchiveError, match="too large"):
        writers[0].append(page("huge", chance.randbytes(10**6)))


def test_a_page_behind_a_signed_address_is_found_under_the_stable_one(topic, site):
    topic.archive_megabytes = 1
    topic.save()
    with Site("127.0.0.2") as cdn:
        cdn.serve("/file", elsewhere("Ferries"))
        crawl(topic, stable := site.serve("/get", status=302, headers={"Location": cdn.url("/file?Signature=x")}))
    for text, role in (("harbour", "core"), ("ferries", "subject"), ("ice", "subject")):
        topic.keywords.create(text=text, role=role)
    topic.revise()
    reanalyse()
    assert (topic.resources.get().url, topic.urls.get().state) == (stable, "kept")


def test_a_page_that_nobody_would_catalogue_stays_set_aside(topic, tmp_path):
    WarcWriter(tmp_path, 10**6).append(page("contact", article("Contact us").encode()))
    for outcome in ("New finds: 1", "read again: 1"):
        assert outcome in reanalyse(*warc_files(tmp_path))
        assert topic.resources.get().aside == "contact"
