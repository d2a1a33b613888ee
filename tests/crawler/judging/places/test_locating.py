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
        ("Webcam Quillbrook, Montana", "Quillbrook", "Montana"),
    ],
)
def test_a_title_is_placed(title, name, region):
    place = place_of(title)
    assert (place.name, place.region, place.source) == (name, region, "title")


@pytest.mark.parametrize("title", ["Nice view from the roof", "Mobile webcam", "Reading room camera"])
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


def test_impossible_coordinates_are_passed_over():
    assert place_of("Seattle", '<meta name="ICBM" content="147.6, 12">').name == "Seattle"


def test_a_domain_gives_its_country_unless_it_is_used_as_a_word():
    assert place_of(url="https://example.no/").country == "NO"
    assert place_of(url="https://example.tv/") is None
