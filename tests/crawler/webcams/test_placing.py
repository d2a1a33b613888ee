import pytest
from django.urls import reverse

from catalog.models import Topic
from catalog.moderation import decisions
from crawler.models import PlaceEvidence
from crawler.topic_file.importing import import_topic_text
from crawler.upkeep.geocode import place_resources
from crawler.views.next_steps import Overview
from tests.factories import make_resource

CLUB = "<title>Contact</title><p>Write to us, or call in.</p><address>Pier Road, Whitby, North Yorkshire</address>"


def camera_page(site, path, title, more=""):
    return site.serve(path, f'<title>{title}</title>{more}<embed src="{path}.asx"><p>Our live webcam.</p>')


def turn_on(topic):
    topic.find_places = True
    topic.save()


def places(topic):
    place_resources()
    return {r.url.rpartition("/")[2]: (r.place_name, r.place_country) for r in topic.resources.all()}


@pytest.mark.parametrize("from_release_1_0", [False, True])
def test_places_that_are_turned_on_later_are_read_from_the_pages_markup(site, webcams, crawl, from_release_1_0):
    crawl(camera_page(site, "/quay", "Webcam", '<meta name="geo.position" content="60.39;5.32">'))
    assert places(webcams) == {"quay": ("", "")}
    turn_on(webcams)
    if from_release_1_0:
        PlaceEvidence.objects.all().delete()
        place_resources()
        crawl()
    assert places(webcams) == {"quay": ("Bergen", "NO")}
    assert site.paths.count("/quay") == 1 + from_release_1_0


def test_a_contact_page_places_the_sites_cameras_and_decides_between_namesakes(site, webcams, crawl):
    turn_on(webcams)
    crawl(camera_page(site, "/slip", "Webcam"), camera_page(site, "/quay", "Whitby webcam"))
    crawl(site.serve("/contact.html", CLUB))
    assert places(webcams) == {"slip": ("Whitby", "GB"), "quay": ("Whitby", "GB")}


def test_a_site_that_shows_many_places_lends_none(site, webcams, crawl):
    turn_on(webcams)
    pages = [camera_page(site, f"/{n}", f"Webcam {town}") for n, town in enumerate(("", "Innsbruck", "Seattle"))]
    crawl(*pages, site.serve("/contact.html", CLUB))
    assert places(webcams) == {"0": ("", ""), "1": ("Innsbruck", "AT"), "2": ("Seattle", "US")}


def test_a_place_that_was_approved_stays_when_its_site_says_otherwise(site, webcams, crawl):
    turn_on(webcams)
    crawl(camera_page(site, "/quay", "Whitby webcam"))
    webcams.resources.update(status="approved")
    crawl(site.serve("/contact.html", CLUB))
    assert places(webcams) == {"quay": ("Whitby", "CA")}


def test_a_moderators_pin_is_evidence_for_the_rest_of_the_site(webcams):
    turn_on(webcams)
    pin = {"place_name": "Zermatt", "place_country": "CH", "place_lat": 46.02, "place_lon": 7.75}
    decisions.edit(make_resource(webcams, "North", url="https://example.org/a"), None, pin)
    make_resource(webcams, "South", url="https://example.org/b")
    assert places(webcams)["b"] == ("Zermatt", "CH")


@pytest.mark.parametrize(("setting", "is_on"), [("", True), ("[settings]\nfind_places = false", False)])
def test_a_webcam_topic_file_has_places_unless_it_says_not_and_then_the_curator_is_told(db, setting, is_on):
    topic, _ = import_topic_text(f'name = "Harbours"\nslug = "harbours"\nkind = "webcams"\n{setting}')
    is_told = any("Places are turned off" in advice.text for advice in Overview(topic).advice())
    assert (topic.find_places, is_told) == (is_on, not is_on)


@pytest.mark.parametrize(("kind", "is_on"), [("webcams", True), ("documents", False)])
def test_a_new_webcam_topic_has_places(admin_client, kind, is_on):
    admin_client.post(reverse("curate:new"), {"name": "Harbours", "kind": kind})
    assert Topic.objects.get().find_places == is_on
