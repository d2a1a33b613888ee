import pytest

from canon.places.query import split_query


def test_a_country_is_searched_whole_and_a_town_within_a_radius():
    harbour, ski = split_query("harbour in norway"), split_query("ski near Innsbruck")
    assert (harbour.words, harbour.place.country, harbour.radius_km) == ("harbour", "NO", None)
    assert (ski.words, ski.place.name, ski.radius_km) == ("ski", "Innsbruck", 50)


@pytest.mark.parametrize("query", ["blossom in spring", '"made in Norway"', "harbour"])
def test_other_searches_name_no_place(query):
    assert split_query(query) is None
