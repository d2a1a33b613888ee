import pytest
from lxml import html

from catalog.models import Resource
from catalog.moderation import decisions
from catalog.moderation.assignments import claim_next
from tests.factories import make_moderator, make_part, make_resource

SCREEN = "/admin/catalog/resource/review/wood/"


@pytest.fixture
def book(topic):
    """Its chapters score higher than it does, and were found out of order."""
    work = make_resource(topic, "Soils", authors=["Admin"], publisher="Home", score=0.6)
    make_part(work, "Clay", 2, score=0.9, authors=["Bo Lee"])
    make_part(work, "Sand", 1, score=0.8)
    return work


@pytest.fixture
def take(client, moderator, fields_of):
    """Gives the titles on the next card, and a function that decides on it."""

    def take():
        card = client.post(SCREEN + "next/").json()["card"]
        form = html.fromstring(card)
        titles = [form.get("data-title"), *form.xpath("//input[@data-part]/@aria-label")]
        address = f"{SCREEN}{form.get('data-id')}/"
        return titles, lambda verdict, **sent: client.post(
            address, fields_of(card) | sent | {"verdict": verdict}
        ).json()

    return take


def column(name):
    return dict(Resource.objects.values_list("title", name))


def test_a_work_comes_once_with_its_parts_and_nobody_else_is_given_any_of_it(topic, book, take, moderator):
    assert take()[0] == ["Soils", "Sand", "Clay"]
    make_part(book, "Late")
    assert claim_next(topic, moderator, [book.pk]) is None
    assert claim_next(topic, make_moderator("bob")) is None


def test_only_the_parts_that_were_shown_are_approved_and_as_they_were_shown(book, take):
    _, decide = take()
    make_part(book, "Late")
    Resource.objects.filter(title="Sand").update(title="Read again")
    decisions.reject(Resource.objects.get(title="Clay"), None)
    reply = decide("approve")
    assert column("status") == {"Soils": "approved", "Sand": "approved", "Clay": "rejected", "Late": "pending"}
    assert (reply["waiting"], "1 that changed meanwhile" in reply["message"]) == (1, True)


def test_an_unticked_part_stays_in_the_queue_and_comes_again_with_those_found_later(book, take):
    take()[1]("approve", **{f"part-{column('pk')['Clay']}": ""})
    make_part(book, "Silt", 3)
    assert take()[0] == ["Clay", "Silt"]


@pytest.mark.parametrize("verdict", ["off_topic", "exclude"])
def test_rejecting_a_work_takes_its_parts_and_one_undo_brings_all_back(book, take, client, verdict):
    reply = take()[1](verdict)
    assert set(column("rejection").values()) == {"off topic"}
    assert client.post(f"{SCREEN}{book.pk}/back/", {"decision": reply["decision"]}).json()["waiting"] == 3


@pytest.mark.parametrize("verdict", ["approve", "skip"])
def test_a_correction_to_the_work_reaches_the_parts_that_shared_the_value(book, take, verdict):
    take()[1](verdict, authors="FAO", corporate_authors="FAO", publisher="Kew", title="Our soils", type="guide")
    assert set(column("type").values()) == {"guide"}
    assert column("corporate_authors") == {"Our soils": ["FAO"], "Sand": ["FAO"], "Clay": []}
    assert (column("authors")["Clay"], set(column("publisher").values())) == (["Bo Lee"], {"Kew"})
    assert column("part_of_title")["Sand"] == "Our soils"


def test_a_late_part_gets_its_works_corrections_but_not_its_verdict(book, take, client):
    reply = take()[1]("approve", publisher="Kew", title="Our soils")
    make_part(book, "Silt", 3)
    make_part(book, "Loam", 4)
    make_part(book, "Peat", 5, publisher="FAO")
    make_part(book, "Marl", 6, edited_fields=["publisher"])
    assert take()[0] == ["Silt", "Loam", "Peat", "Marl"]
    late = Resource.objects.queued().order_by("part_position")
    assert [part.publisher for part in late.all()] == ["Kew", "Kew", "FAO", "Home"]
    assert {part.part_of_title for part in late.all()} == {"Our soils"}
    client.post(f"{SCREEN}{book.pk}/back/", {"decision": reply["decision"]})
    assert set(column("publisher").values()) == {"Home", "FAO"}


def test_a_part_is_marked_only_with_guesses_that_its_work_does_not_share(book, client, moderator):
    Resource.objects.update(doubtful=["publisher", "published"])
    Resource.objects.filter(title="Clay").update(published="1903")
    card = html.fromstring(client.post(SCREEN + "next/").json()["card"])
    assert card.xpath("//li//*[@class='mark-guess']/text()") == ["Guessed: date"]


def test_the_list_names_a_parts_work_and_finds_it_by_that_name(book, client, moderator):
    assert client.get("/admin/catalog/resource/?q=Soils").text.count("Part of Soils") == 2


def test_a_correction_on_the_works_own_page_reaches_its_parts(book, client, moderator, fields_of):
    url = f"/admin/catalog/resource/{book.pk}/change/"
    client.post(url, fields_of(client.get(url).text) | {"publisher": "Kew"})
    assert set(Resource.objects.values_list("publisher", "status")) == {("Kew", "pending")}


def test_the_parts_of_a_work_that_is_no_resource_are_reviewed_together(book, take):
    book.delete()
    titles, decide = take()
    assert (titles, decide("approve")["waiting"]) == (["Sand", "Clay"], 0)


@pytest.mark.parametrize(("moved", "title"), [({}, "Our soils"), ({"part_of_url": "https://other.org/"}, "Soils")])
def test_a_work_that_is_no_resource_is_renamed_for_all_its_parts_at_once(book, take, moved, title):
    book.delete()
    take()[1]("approve", part_of_title="Our soils", **moved)
    assert column("part_of_title") == {"Sand": "Our soils", "Clay": title}


def test_works_that_are_parts_of_each_other_are_still_reviewed(book, take):
    decisions.edit(book, None, {"part_of_url": column("url")["Sand"]})
    while Resource.objects.queued().exists():
        assert take()[1]("approve")["decision"]
