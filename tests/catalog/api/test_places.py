import pytest

from catalog.api import geojson
from tests.catalog.places import add_camera, placed, world

SEARCH, GEOJSON = "/api/v1/topics/cams/resources/", "/api/v1/topics/cams/resources.geojson"


@pytest.fixture(autouse=True)
def cams(db):
    return world()


def test_results_are_sorted_by_distance_from_page_to_page(client):
    first = client.get(SEARCH, {"lat": 47.26, "lon": 11.39, "sort": "distance", "page_size": 2}).json()
    both = first["results"] + client.get(first["next"]).json()["results"]
    found = [(each["place"]["name"], round(each["distance_km"])) for each in both]
    assert found == [("Innsbruck", 0), ("Seefeld", 17), ("Zermatt", 310), ("Bergen", 1512)]
    assert first["count"] == 7


def test_the_reply_says_how_the_query_was_understood(client):
    place = client.get(SEARCH, {"q": "ski near innsbruck"}).json()["place"]
    assert (place["words"], place["name"], place["country"], place["radius_km"]) == ("ski", "Innsbruck", "AT", 50)
    assert client.get(SEARCH, {"q": "ski near innsbruck", "literal": "true"}).json()["place"] is None


def test_each_mistake_is_named_by_its_parameter(client):
    mistakes = {
        "lat=91&lon=0": "lat",
        "lat=nan&lon=0": "lat",
        "lat=1": "lon",
        "radius_km=5": "radius_km",
        "lat=1&lon=1&radius_km=0": "radius_km",
        "bbox=1,2,3": "bbox",
        "bbox=0,10,5,5": "bbox",
        "bbox=170,0,190,5": "bbox",
        "bbox=nan,0,1,1": "bbox",
        "sort=distance&q=in+Norway": "sort",
    }
    for query, parameter in mistakes.items():
        for path in (SEARCH, GEOJSON):
            reply = client.get(f"{path}?{query}")
            assert (reply.status_code, list(reply.json())) == (400, [parameter]), query
        assert client.get(f"/topics/cams/search/?{query}").status_code == 200


def test_geojson_has_what_has_a_point_longitude_first(client, monkeypatch):
    monkeypatch.setattr(geojson, "FEATURES_IN_A_PAGE", 3)
    reply = client.get(GEOJSON, {"q": "harbour"})
    features = reply.json()["features"] + client.get(reply.json()["next"]).json()["features"]
    assert (reply["Content-Type"], reply.json()["count"], len(features)) == ("application/geo+json", 4, 4)
    bergen = next(feature for feature in features if feature["properties"]["title"] == "Harbour of Bergen")
    assert bergen["geometry"] == {"type": "Point", "coordinates": [5.32, 60.39]}
    assert client.get(bergen["properties"]["cameras"][0]["thumbnail_url"])["Content-Type"] == "image/jpeg"


def test_more_cameras_cost_no_more_queries(client, cams, django_assert_num_queries, django_assert_max_num_queries):
    for path in (SEARCH, GEOJSON, "/topics/cams/search/"):
        client.get(path)
        with django_assert_max_num_queries(10) as few:
            client.get(path)
        before = len(few)
        add_camera(placed(cams, "Another", "Suva"))
        client.get(path)
        with django_assert_num_queries(before):
            client.get(path)
