import json

import pytest

from crawler.judging.places import locate
from crawler.reading.document import Document


def place_of(title="", html="", url="https://example.com/"):
    return locate(Document(url, "html", title, "", html=html))


@pytest.mark.parametrize(
    ("title", "name", "region"),
    [
        ("Seattle skyline", "Seattle", "Washington"),
        ("Times Square live", "Times Square", "New York"),
        ("Portland, Maine harbour", "Portland", "Maine"),
        ("Paris, TX traffic", "Paris", "Texas"),
        ("Skiing in New Mexico", "New Mexico", "New Mexico"),
        ("Hafen Hamburg, Deutschland", "Hamburg", "Hamburg"),
        ("Reading, Pennsylvania", "Reading", "Pennsylvania"),
        ("Whitby, North Yorkshire", "Whitby", "England"),
        ("Harbour cam, Whitby, Yorkshire", "Whitby", "England"),
        ("Boston (Lincolnshire) market", "Boston", "England"),
        ("Sandwich, Kent", "Sandwich", "England"),
        ("Baltimore, Co. Cork", "Baltimore", "Munster"),
        ("Rainbow Beach, Frederiksted", "Frederiksted", "Saint Croix Island"),
        ("La Luz port, Las Palmas", "Las Palmas de Gran Canaria", "Canary Islands"),
        ("Webcam Quillbrook, Montana", "Quillbrook", "Montana"),
    ],
)
def test_a_title_is_placed(title, name, region):
    place = place_of(title)
    assert (place.name, place.region, place.source) == (name, region, "title")


@pytest.mark.parametrize("title", ["Nice view from the roof", "Mobile webcam", "Reading room camera", "Rios e pontes"])
def test_plain_words_are_not_places(title):
    assert place_of(title) is None


def test_a_confirmed_town_is_surer_than_a_lone_one_and_an_abbreviation_least_sure():
    confirmed, lone, abbreviation = (place_of(title) for title in ("Duluth, Minnesota", "Duluth", "Barn cam, MN"))
    assert confirmed.confidence > lone.confidence > abbreviation.confidence


@pytest.mark.parametrize(
    ("html", "source"),
    [
        ('<meta name="geo.position" content="60,39;5,32">', "geo tag"),
        ('<script type="application/ld+json">{"geo": {"latitude": 60.39, "longitude": "5.32"}}</script>', "JSON-LD"),
        ('<iframe src="https://www.google.com/maps/embed?pb=!1d9!2d5.32!3d60.39"></iframe>', "embedded map"),
    ],
)
def test_coordinates_outrank_the_title(html, source):
    place = place_of("Seattle", html)
    assert (place.lat, place.lon, place.country, place.source) == (60.39, 5.32, "NO", source)


@pytest.mark.parametrize("words", ["Perth, Scotland", "Perth in Scotland", "Perth, UK", "Perth, Perthshire"])
def test_a_region_stated_in_the_text_settles_every_mention_of_the_name(words):
    html = f"<p>Our camera looks over Perth. We are a rowing club in {words}.</p>"
    assert [place_of(title, html).country for title in ("Webcam", "Perth webcam")] == ["GB", "GB"]


@pytest.mark.parametrize("more", [{}, {"geo": {"latitude": 53.48, "longitude": -2.24}}])
@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Tenby harbour webcam", "Tenby"),
        ("Whitby webcam", "Whitby"),
        ("Webcam", "Manchester"),
        ("Webcam of the Hotel Victoria", "Manchester"),
    ],
)
def test_a_title_outranks_the_address_of_the_sites_owner(title, name, more):
    address = {"addressLocality": "Manchester", "addressRegion": "England", "addressCountry": "GB"}
    owner = json.dumps({"@type": "LocalBusiness", "name": "Hotel Victoria", "address": address, **more})
    place = place_of(title, f'<script type="application/ld+json">{owner}</script>')
    assert (place.name, place.country) == (name, "GB")


def test_the_country_of_a_cameras_host_decides_between_namesakes():
    assert place_of("Richmond", '<img src="https://example.ca/cam.jpg">').country == "CA"
    assert place_of("Richmond", '<img src="https://example.gov/cam.jpg">').country == "US"


def test_impossible_coordinates_are_passed_over():
    assert place_of("Seattle", '<meta name="ICBM" content="147.6, 12">').name == "Seattle"


def test_a_domain_gives_its_country_unless_it_is_used_as_a_word():
    assert place_of(url="https://example.no/").country == "NO"
    assert place_of(url="https://example.tv/") is None


@pytest.mark.parametrize(("town", "country"), [("Perth", "GB"), ("Whitby", "GB"), ("Paris", "FR")])
def test_a_national_domain_outweighs_a_larger_namesake_abroad(town, country):
    assert place_of(f"{town} webcam", url="https://example.org.uk/").country == country


@pytest.mark.parametrize(
    ("host", "name"),
    [("whitbyyachtclub.example", "Whitby"), ("keywestwebcam.example", "Key West"), ("visitbergen.example", "Bergen")],
)
def test_a_name_is_found_though_an_address_runs_it_together_with_other_words(host, name):
    assert place_of("Webcam", url=f"https://{host}/").name == name


@pytest.mark.parametrize("host", ["mastercam", "weatherstation", "gardenwebcam", "smithfamily", "securitycamera"])
def test_other_compounds_are_not_places(host):
    assert place_of("Webcam", url=f"https://{host}.example/") is None
