import pytest

from catalog.db.change_log import announce
from catalog.models import Camera
from tests.catalog.places import add_camera, placed, webcams
from tests.catalog.publishing import body, counts, publish, results, titles

API = "/api/v1/topics/cams/resources"


@pytest.fixture
def cams(db):
    topic = webcams()
    add_camera(quay := placed(topic, "Quay", "Bergen"))
    add_camera(quay, "https://camera.invalid/roof.jpg", state="offline")
    add_camera(placed(topic, "Live harbour cam", "Tromsø"), state="offline")
    add_camera(placed(topic, "Harbour", "Suva"))
    add_camera(placed(topic, "Slope", "Zermatt"), state="unchecked")
    placed(topic, "No camera is known", "Apia")
    return topic


def test_a_resource_is_filtered_by_the_state_on_its_badge(cams):
    assert counts(results(cams, state="offline"), "state") == {"live": 2, "offline": 1, "unchecked": 1}
    assert titles(cams, state="offline") == ["Live harbour cam"]


def test_words_for_cameras_and_their_states_are_not_looked_for(cams):
    expected = {
        "live cams in Norway": {"Quay"},
        "the Live web cams, in norway": {"Quay"},
        "webcams in Norway live": {"Quay"},
        "livecams": {"Quay", "Harbour"},
        "live harbour": {"Harbour"},
        "harbour webcams": {"Harbour", "Live harbour cam"},
        "offline cameras": {"Live harbour cam"},
        '"live harbour cam" in Norway': {"Live harbour cam"},
        "harbour -live": {"Harbour"},
        "live OR slope": {"Live harbour cam", "Slope"},
    }
    assert {query: set(titles(cams, query)) for query in expected} == expected
    assert titles(cams, "live", literal="true") == ["Live harbour cam"]
    assert results(cams, "cams in Live Oak, Florida").camera_words.states == ()
    assert results(cams, "live harbuor in Norway").did_you_mean == "live harbour in Norway"


def test_other_topics_look_for_those_words(topic):
    publish(topic, "Live oak")
    assert titles(topic, "live") == ["Live oak"]


def test_no_result_contradicts_its_badge_while_the_index_lags(cams, client):
    assert titles(cams, "live in Norway") == ["Quay"]
    Camera.objects.filter(resource__title="Quay").update(state="stale")
    assert titles(cams, "live in Norway") == titles(cams, state="live", country="NO") == []
    assert [pin[3] for pin in client.get("/topics/cams/map/pins/?state=live").json()["pins"]] == ["live"]
    announce([cams.resources.get(title="Quay").pk])
    assert titles(cams, state="stale") == ["Quay"]


def test_the_api_filters_by_state_and_says_what_it_understood(cams, client):
    reply = client.get(f"{API}/", {"q": "live cams in Norway"}).json()
    assert (reply["count"], reply["states"], reply["place"]["words"]) == (1, ["live"], "")
    assert client.get(f"{API}.geojson?state=offline&state=unchecked").json()["count"] == 2
    refusal = client.get(f"{API}/?state=asleep")
    assert (refusal.status_code, "Use any of" in body(refusal)) == (400, True)


def test_search_this_area_leaves_out_every_old_place_and_keeps_the_rest(cams, client):
    asked = {"q": "live quay in Norway near Bergen", "country": "NO", "lat": 60, "lon": 5, "state": "live"}
    assert client.get("/topics/cams/search/", asked).context["unboxed_link"] == "?q=live+quay&state=live"
