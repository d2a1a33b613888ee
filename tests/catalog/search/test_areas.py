import pytest
from django.http import QueryDict

from catalog.moderation import decisions
from catalog.views.places import namesake_controls
from tests.catalog.places import placed, world
from tests.catalog.publishing import counts, publish, results, titles


@pytest.fixture
def cams(db):
    return world()


def towns(topic, q="", **parameters):
    return [hit.resource.place_name for hit in results(topic, q, **parameters).hits]


def test_a_query_may_end_in_a_country_a_region_or_a_town(cams):
    expected = {
        "harbour in Norway": {"Bergen", "Tromsø"},
        "harbour in norway -tromsø": {"Bergen"},
        "webcams in Norge": {"Bergen", "Tromsø"},
        "ski in Tyrol": {"Innsbruck", "Seefeld"},
        "ski near Innsbruck": {"Innsbruck", "Seefeld"},
        "harbour near Innsbruck": set(),
        "ski in the Alps": {"Innsbruck", "Seefeld", "Zermatt"},
        "ski in the swiss alps": {"Zermatt"},
        "harbour in Europe": {"Bergen", "Tromsø"},
        "harbour in Oceania": {"Suva", "Apia"},
        "harbour in the Arctic": {"Tromsø"},
        "harbour on the North Sea": {"Bergen"},
    }
    assert {query: set(towns(cams, query)) for query in expected} == expected


def test_a_county_is_searched_within_its_towns(cams):
    for town in ("Whitby", "Leeds"):
        placed(cams, "Quay", town)
    assert towns(cams, "in North Yorkshire") == towns(cams, "in whitby, north yorkshire") == ["Whitby"]
    assert set(towns(cams, "in Yorkshire")) == {"Whitby", "Leeds"}


def test_the_namesake_where_the_catalogue_has_something_is_taken_and_the_others_are_offered(cams):
    assert results(cams, "in Whitby").named.place.country == "CA"
    placed(cams, "Quay", "Whitby")
    found = results(cams, "quay in Whitby")
    assert (found.named.place.country, found.count) == ("GB", 1)
    offer = namesake_controls(found)[0]
    assert offer.label == "Whitby, Ontario, Canada"
    followed = results(cams, QueryDict(offer.link[1:])["q"])
    assert (followed.named.words, followed.named.place.country, followed.count) == ("quay", "CA", 0)


def test_a_place_alone_lists_the_nearest_first(cams):
    assert towns(cams, "near Telfs") == ["Seefeld", "Innsbruck"]


def test_the_words_can_be_taken_literally(cams):
    placed(cams, "Made in Norway", "Suva")
    assert titles(cams, "made in Norway") == []
    assert titles(cams, "made in Norway", literal="true")[0] == "Made in Norway"
    assert titles(cams, '"made in Norway"') == ["Made in Norway"]


@pytest.mark.parametrize("query", ["wood in construction", "trees in Reading", "forests in Norway"])
def test_a_topic_without_places_reads_none(topic, query):
    publish(topic, query)
    assert (results(topic, query).named, titles(topic, query)) == (None, [query])


def test_only_the_other_words_are_respelt(cams):
    assert results(cams, "harbuor near Telfs").did_you_mean == "harbour near Telfs"


def test_facets_count_what_is_in_the_area(cams):
    assert counts(results(cams, "in Norway"), "region") == {"Vestland": 1, "Troms": 1}
    assert counts(results(cams, bbox="5,40,12,50"), "country") == {"AT": 2, "CH": 1}
    assert counts(results(cams, bbox="5,55,12,65"), "country") == {"NO": 1}
    assert towns(cams, country="no", region="Troms") == ["Tromsø"]


def test_a_circle_leaves_out_the_corners_of_its_box(cams):
    # Seefeld is 15 km west and 8 km north of Innsbruck, so 17 km away.
    assert towns(cams, lat=47.26, lon=11.39, radius_km=16) == ["Innsbruck"]
    assert towns(cams, lat=47.26, lon=11.39, radius_km=18) == ["Innsbruck", "Seefeld"]


def test_areas_reach_across_the_antimeridian_and_the_pole(cams):
    assert set(towns(cams, bbox="170,-30,-170,0")) == {"Suva", "Apia"}
    assert towns(cams, bbox="-170,-30,170,0") == []
    assert towns(cams, lat=-16, lon=-179, radius_km=1000) == ["Suva", "Apia"]
    assert towns(cams, lat=89, lon=-160, radius_km=2500) == ["Tromsø"]


def test_a_moved_pin_is_found_at_its_new_place(cams):
    assert towns(cams, bbox="0,0,1,1") == []
    decisions.edit(cams.resources.get(place_name="Suva"), None, {"place_lat": 0.5, "place_lon": 0.5})
    assert towns(cams, bbox="0,0,1,1") == ["Suva"]


def test_a_renamed_category_is_found_by_its_slug_and_by_both_names(topic):
    publish(topic, "Kiln", categories=["Milling"])
    topic.categories.filter(slug="milling").update(name="Sawing and drying")
    assert [titles(topic, category=name) for name in ("milling", "Milling", "sawing and drying")] == [["Kiln"]] * 3
