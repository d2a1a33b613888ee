"""Pending finds are corrected as their site becomes better known."""

from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.moderation import decisions
from catalog.moderation.snapshots import ResourceSnapshot
from crawler.frontier.chosen_sites import choose_sites
from crawler.learning.refresh import catch_up
from crawler.learning.rescoring import rescore
from crawler.models import ChosenSite, SiteSample
from crawler.pipeline.site_records import site_samples
from crawler.services.inspection import Inspector
from tests.crawling import article, crawl, pages, prose

SUBJECTS = ("Drying ash", "Sawing oak", "Felling elm", "Grading pine", "Storing beech")


def serve_notes(site, name="Mill Notes", folder="/"):
    """Pages that, read alone, have the site's name as their title."""
    top = f"<title>{name}</title><a class=logo href='{folder}'></a><h1>{name}</h1>"
    return [
        site.serve(f"{folder}{title[:4]}", f"{top}<h2>{title}</h2><p>{prose(name + title)}</p>") for title in SUBJECTS
    ]


def test_an_early_find_is_corrected_once_its_site_is_known(topic, site):
    first, *others = serve_notes(site)
    crawl(topic, first)
    assert topic.resources.get().title == "Mill Notes"
    crawl(topic, *others)
    assert set(topic.resources.values_list("title", "publisher")) == {(title, "Mill Notes") for title in SUBJECTS}
    with Inspector(topic) as inspector:
        assert inspector.address(first).resource.title == "Drying ash"


def test_sites_in_folders_of_one_host_are_kept_apart(topic, site):
    crawl(topic, *serve_notes(site, "Mill Notes", "/mill/"), *serve_notes(site, "Yard News", "/yard/"))
    assert {(found.url.split("/")[3], found.publisher) for found in topic.resources.all()} == {
        ("mill", "Mill Notes"),
        ("yard", "Yard News"),
    }


@pytest.mark.parametrize("change", [{"edited_fields": ["title"]}, {"status": "approved"}, {"title": "From a copy"}])
def test_what_others_settled_is_left_alone(topic, site, change):
    first, *others = serve_notes(site)
    crawl(topic, first)
    topic.resources.update(**change)
    crawl(topic, *others)
    assert topic.resources.get(url=first).title == change.get("title", "Mill Notes")


def test_a_card_that_a_moderator_holds_is_corrected_later(topic, site):
    first, *others = serve_notes(site)
    crawl(topic, first)
    topic.resources.update(claimed_until=timezone.now() + timedelta(minutes=5))
    crawl(topic, *others)
    assert topic.resources.get(url=first).title == "Mill Notes"
    topic.resources.update(claimed_until=None)
    catch_up(topic)
    assert topic.resources.get(url=first).title == "Drying ash"


def test_a_productive_sites_home_page_is_fetched_and_names_the_publisher(topic, site):
    site.serve("/", "<title>Mill Notes - Home</title><p>Come in.</p>")
    crawl(topic, *(site.serve(f"/{title[:4]}", article(title)) for title in SUBJECTS))
    assert pages(site).count("/") == 1
    assert set(topic.resources.values_list("publisher", flat=True)) == {"Mill Notes"}


def test_a_home_page_that_no_link_led_to_is_no_resource_even_if_it_is_on_topic(topic, site):
    menu = "".join(f'<a href="/{title[:4]}">{title}</a>' for title in SUBJECTS)
    site.serve("/", article("Welcome") + f"<nav>{menu}</nav>")
    crawl(topic, *(site.serve(f"/{title[:4]}", article(title)) for title in SUBJECTS))
    assert topic.urls.get(address=site.url("/")).state == "hub"
    assert topic.resources.count() == len(SUBJECTS)


def test_a_sites_profile_is_bounded(topic, site, monkeypatch):
    monkeypatch.setattr(site_samples, "MAX_SAMPLES", 2)
    crawl(topic, *serve_notes(site))
    assert SiteSample.objects.count() == 2


@pytest.mark.parametrize(
    "front", ["<p>By Ann Example</p>", f"<p>By Ann Example</p><p>{prose(0)}</p>"], ids=["bare", "on topic"]
)
def test_a_book_is_one_pending_resource_with_its_chapters_as_parts(topic, site, front):
    menu = "<nav>" + "<a href='/'>Wood</a>" * 4 + "</nav>"
    site.serve("/", f"<title>Working Wood</title>{menu}<h1>Working Wood</h1>{front}")
    head = "<link rel=home href='/' title='Working Wood'><link rel=next href='/'>"
    crawl(topic, *(site.serve(f"/{n}", article(f"Chapter {n}: {SUBJECTS[n]}", head=head)) for n in (1, 2)))
    topic.revise()
    rescore(topic)
    assert set(topic.resources.queued().values_list("type", flat=True)) == {"book or chapter"}
    assert set(topic.resources.queued().values_list("url", "title", "part_of_url")) == {
        (site.url("/"), "Working Wood", ""),
        (site.url("/1"), "Sawing oak", site.url("/")),
        (site.url("/2"), "Felling elm", site.url("/")),
    }
    assert [found.authors for found in topic.resources.all()] == [["Ann Example"]] * 3


def test_a_contact_page_is_set_aside_until_a_person_wants_it_and_its_links_are_followed(topic, site, admin_user):
    site.serve("/ash", article("Drying ash"))
    crawl(topic, site.serve("/contact", article("Contact us", "/ash")))
    topic.revise()
    rescore(topic)
    contact = topic.resources.get(aside="contact", reason="It is a contact page.")
    assert topic.resources.queued().get().title == "Drying ash"
    decisions.requeue(contact, admin_user, "Wanted.")
    crawl(topic, *serve_notes(site))
    topic.revise()
    rescore(topic)
    assert topic.resources.get(pk=contact.pk).aside == ""


def test_a_page_that_a_person_imported_is_never_set_aside_for_its_role(topic, site):
    crawl(topic, site.serve("/contact", article("Contact us")))
    topic.resources.update(origin="imported", aside="")
    crawl(topic, *serve_notes(site))
    topic.revise()
    rescore(topic)
    assert not topic.resources.exclude(aside="").exists()


def serve_chapters(site):
    head = "<link rel=home href='/' title='Working Wood'><link rel=next href='/'>"
    return [site.serve(f"/parts/{n}", article(f"Chapter {n}: {SUBJECTS[n]}", head=head)) for n in (1, 2)]


def test_no_resource_is_made_for_a_book_whose_front_page_is_outside_the_chosen_sites(topic, site):
    choose_sites(topic, [ChosenSite.tidy(site.url("/parts/"))], False)
    crawl(topic, *(chapters := serve_chapters(site)))
    assert set(topic.resources.values_list("url", "part_of_url")) == {(url, site.url("/")) for url in chapters}
    assert "/" not in pages(site)


def test_a_find_that_its_repository_withdrew_stays_aside_when_it_proves_to_be_a_book(topic, site):
    crawl(topic, front := site.serve("/", article("Working Wood")))
    topic.resources.update(aside="withdrawn")
    crawl(topic, *serve_chapters(site))
    assert topic.resources.get(url=front).aside == "withdrawn"


def test_a_book_that_was_approved_before_its_front_page_was_read_gains_only_its_text(topic, site):
    front = site.serve("/", article("Working Wood"))
    crawl(topic, serve_chapters(site)[0], max_pages=1)
    decisions.approve(topic.resources.get(url=front), None)
    seen = ResourceSnapshot.of(topic.resources.get(url=front))
    crawl(topic)
    book = topic.resources.get(url=front)
    assert ResourceSnapshot.of(book) == seen
    assert prose("Working Wood") in book.full_text.text
