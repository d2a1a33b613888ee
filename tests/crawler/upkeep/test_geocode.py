import json
import socketserver
import threading

import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from catalog.moderation import decisions
from crawler.fetching.registration import Directories
from crawler.upkeep import geocode
from crawler.upkeep.geocode import place_resources
from tests.factories import make_resource, make_topic


@pytest.fixture
def placed(db):
    topic = make_topic(find_places=True)

    def placed(url, title="A page"):
        resource = make_resource(topic, title, url=url)
        place_resources()
        resource.refresh_from_db()
        return resource

    return placed


@pytest.fixture
def registry(site, settings, monkeypatch):
    """RDAP for .org, and WHOIS for the other endings."""

    class Whois(socketserver.StreamRequestHandler):
        def handle(self):
            record = b"Registrar Country: US\nRegistrant Name: Kari\nRegistrant City: Bergen\nRegistrant Country: NO\n"
            self.wfile.write(record if b"." in self.rfile.readline() else b"whois: localhost\n")

    settings.KB_REGISTRATION_LOOKUPS = True
    bootstrap = site.serve("/dns.json", json.dumps({"services": [[["org"], [site.url("/rdap/")]]]}))
    with socketserver.TCPServer(("127.0.0.1", 0), Whois) as whois:
        threading.Thread(target=whois.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(geocode, "DIRECTORIES", Directories(bootstrap, *whois.server_address))
        yield site
        whois.shutdown()


def entity(role, name, city, country):
    card = [["fn", {}, "text", name], ["adr", {}, "text", ["", "", "", city, "", "", country]]]
    return {"roles": [role], "vcardArray": ["vcard", card]}


def register(registry, *entities):
    registrar = entity("registrar", "Names Ltd", "Phoenix", "US")
    registry.serve("/rdap/domain/example.org", json.dumps({"entities": [registrar, *entities]}))


def test_a_resource_that_came_without_a_place_gets_one_from_its_words(placed):
    resource = placed("https://example.org/", "Sawmills of Duluth, Minnesota")
    assert (resource.place_name, resource.place_region, resource.place_source) == ("Duluth", "Minnesota", "title")


def test_a_pin_that_a_moderator_moved_or_removed_stands(placed):
    resource = placed("https://example.org/", "Sawmills of Duluth, Minnesota")
    cleared = {"place_name": "", "place_region": "", "place_country": "", "place_lat": None, "place_lon": None}
    decisions.edit(resource, None, cleared)
    place_resources()
    resource.refresh_from_db()
    assert (resource.place_name, resource.place_lat) == ("", None)


def test_nobody_is_asked_until_lookups_are_turned_on(placed, registry, settings):
    settings.KB_REGISTRATION_LOOKUPS = False
    assert placed("https://example.org/").place_source == ""
    assert not registry.requests


def test_a_registration_is_asked_for_once_and_labelled_a_guess(placed, registry):
    register(registry, entity("registrant", "Ana", "Porto", "PT"))
    for resource in (placed("https://example.org/a"), placed("https://example.org/b")):
        assert (resource.place_name, resource.place_country) == ("Porto", "PT")
        assert "guess" in resource.place_source
    assert registry.paths == ["/dns.json", "/rdap/domain/example.org"]


@pytest.mark.parametrize("entities", [[], [entity("registrant", "Domains By Proxy", "Tempe", "US")]])
def test_registrars_and_privacy_proxies_place_nothing_and_are_not_asked_again(placed, registry, entities):
    register(registry, *entities)
    assert [placed(f"https://example.org/{page}").place_source for page in "ab"] == ["", ""]
    assert len(registry.requests) == 2


def test_a_registry_that_throttles_us_is_left_alone(placed, registry):
    registry.serve("/rdap/domain/example.org", status=429)
    assert [placed(f"https://example.org/{page}").place_source for page in "ab"] == ["", ""]
    assert len(registry.requests) == 2


def test_whois_answers_where_there_is_no_rdap(placed, registry):
    assert placed("https://example.net/").place_name == "Bergen"


def test_a_server_is_placed_by_its_address_unless_it_is_a_cdns(placed, names, settings, tmp_path):
    graz = {"country": {"iso_code": "AT"}, "city": {"names": {"en": "Graz"}}}
    graz["location"] = {"latitude": 47.07, "longitude": 15.44}
    writer = MMDBWriter()
    writer.insert_network(IPSet(["127.0.1.0/24"]), graz)
    writer.insert_network(IPSet(["127.0.2.0/24"]), graz | {"traits": {"isp": "Cloudflare"}})
    settings.KB_IP_DATABASE = str(tmp_path / "city.mmdb")
    writer.to_db_file(settings.KB_IP_DATABASE)
    names.update({"example.org": ["127.0.1.1"], "example.net": ["127.0.2.1"]})

    own = placed("https://example.org/")

    assert (own.place_name, own.place_region) == ("Graz", "Styria")
    assert own.place_source == "a guess from the server's address"
    assert placed("https://example.net/").place_source == ""


@pytest.mark.parametrize("step", ["stored_clues", "_place_by_other_pages"])
def test_a_fault_in_one_topic_leaves_the_others_placed(db, monkeypatch, step):
    ash, elm = (make_topic(slug, find_places=True) for slug in ("ash", "elm"))
    resources = [make_resource(topic, "Sawmills of Duluth, Minnesota") for topic in (ash, ash, elm)]
    real, tried = getattr(geocode, step), []

    def fail_for_ash(subject, *arguments):
        tried.append(topic := getattr(subject, "topic", subject))
        return 1 / 0 if topic == ash else real(subject, *arguments)

    monkeypatch.setattr(geocode, step, fail_for_ash)
    with pytest.raises(ZeroDivisionError):
        place_resources()
    resources[-1].refresh_from_db()
    assert (resources[-1].place_name, tried.count(ash), elm in tried) == ("Duluth", 1, True)
