import pytest

from canon.places.query import split_query


def test_a_country_is_searched_whole_and_a_town_within_a_radius():
    harbour, ski = split_query("harbour in norway"), split_query("ski near Innsbruck")
    assert (harbour.words, harbour.place.country, harbour.radius_km) == ("harbour", "NO", None)
    assert (ski.words, ski.place.name, ski.radius_km) == ("ski", "Innsbruck", 50)


@pytest.mark.parametrize(
    "query",
    [
        "blossom in spring",
        '"made in Norway"',
        "harbour",
        "boats in the harbour",
        "cams on the quay",
        "surf on the rocks",
    ],
)
def test_other_searches_name_no_place(query):
    assert split_query(query) is None


@pytest.mark.parametrize(
    ("typed", "name"),
    [("the hague", "The Hague"), ("The Dalles", "The Dalles"), ("the alps", "Alps"), ("America", "America")],
)
def test_a_name_is_read_as_most_people_mean_it(typed, name):
    assert split_query(f"cams in {typed}").place.name == name
