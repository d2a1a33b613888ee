import pytest
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured
from lxml import html

from catalog.moderation import decisions
from knowledgebase import environment
from tests.catalog.places import add_camera, placed, webcams, world
from tests.catalog.publishing import body, described


def follow(client, reply, words):
    (link,) = html.fromstring(body(reply)).xpath("//main//a[contains(., $words)]/@href", words=words)
    return client.get(f"/topics/cams/search/{link}")


def test_the_page_says_how_it_read_a_place_and_offers_the_other_reading(client, db):
    world()
    reply = client.get("/topics/cams/search/", {"q": "ski near innsbruck"})
    assert "within 50 km of <strong>Innsbruck, Tyrol, Austria</strong>" in body(reply)
    assert "17 km away" in body(reply)
    literal = follow(client, reply, "Take the words literally")
    assert "Zermatt" in body(literal)
    assert "Zermatt" not in body(follow(client, literal, "as a place"))


def test_a_place_with_nothing_leads_to_the_nearest(client, db):
    world()
    reply = client.get("/topics/cams/search/", {"q": "ski near Milan"})
    nearest = follow(client, reply, "starting with “Ski slope of Zermatt”, 128 km away")
    assert [hit.resource.place_name for hit in nearest.context["results"].hits] == ["Zermatt", "Seefeld", "Innsbruck"]
    assert follow(client, reply, "anywhere").context["results"].count == 3


def test_only_approved_resources_have_public_pins_and_thumbnails(client, admin_client, db):
    resource = placed(webcams(), "Secret <harbour>", "Bergen", status="pending")
    camera = add_camera(resource, state="offline")
    add_camera(resource, "https://camera.invalid/other.jpg", state="stale")

    def public():
        return (
            client.get(f"/topics/cams/cameras/{camera.pk}.jpg").status_code,
            client.get("/topics/cams/map/pins/").json()["pins"],
            "Secret &lt;harbour&gt;" in body(client.get("/topics/cams/map/entries/", {"id": [resource.pk, "x"]})),
            client.get("/api/v1/topics/cams/resources.geojson").json()["count"],
        )

    private = f"/admin/catalog/resource/cameras/{camera.pk}.jpg"
    assert (client.get(private).status_code, admin_client.get(private).status_code) == (302, 200)
    assert public() == (404, [], False, 0)
    decisions.approve(resource, None)
    assert public() == (200, [[resource.pk, 60.39, 5.32, "stale"]], True, 1)
    decisions.reject(resource, None)
    assert public() == (404, [], False, 0)


def test_only_a_page_with_such_a_camera_may_load_from_other_sites(client, db):
    resource = placed(webcams(), "Harbour", "Bergen")
    add_camera(resource, "javascript:alert(1)", kind="player")
    reply = client.get(f"/topics/cams/resources/{resource.pk}/")
    assert [part.split()[0] for part in reply["Content-Security-Policy"].split(";") if "https:" in part] == [
        "frame-src"
    ]
    assert "javascript:" not in body(reply)
    assert "https:" not in client.get("/topics/cams/search/")["Content-Security-Policy"]


def test_a_topic_without_places_loads_no_map(client, topic):
    resource = described(topic)
    assert not any(
        "leaflet" in body(client.get(f"/topics/wood/{p}")) for p in ("", "search/", f"resources/{resource.pk}/")
    )


def test_a_tile_server_is_checked_and_gives_the_policy_its_hosts(monkeypatch):
    hosts = environment.tile_hosts("https://{s}.tiles.example:8443/{z}/{x}/{y}.png?key=1")
    assert (hosts, environment.tile_hosts("")) == ([f"https://{s}.tiles.example:8443" for s in "abc"], [])
    monkeypatch.setenv("KB_TILE_URL", "https://tiles.example/")
    with pytest.raises(ImproperlyConfigured, match="KB_TILE_URL must look like"):
        environment.tile_address("KB_TILE_URL")


def test_downloads_of_a_search_are_throttled(client, topic, settings):
    settings.KB_API_RATE = 20
    replies = [client.get("/topics/wood/download.csv") for _ in range(3)]
    api = client.get("/api/v1/topics/wood/resources/")
    cache.clear()
    assert [reply.status_code for reply in (*replies, api)] == [200, 200, 429, 200]
    assert f"Wait {replies[2]['Retry-After']} second" in body(replies[2])
