import pytest
from django.urls import reverse

from canon.urls import text_key
from catalog.models import Address, Resource
from catalog.moderation import decisions
from catalog.moderation.decisions import Conflict
from catalog.moderation.merge import look_alikes, merge, separate
from tests.factories import make_resource, make_topic


def layout():
    owners = dict(Address.objects.values_list("url", "resource"))
    return owners, list(Resource.objects.order_by("pk").values_list("status", "rejection", "merged_into"))


def test_a_merged_copy_gives_up_its_addresses_and_its_public_page_leads_to_the_keeper(topic, client):
    keeper = make_resource(topic, status="approved")
    copy = make_resource(topic, status="approved", other_urls=["https://b.org/x.pdf"])
    stamp = keeper.stamp
    merge(copy, keeper, None)
    assert (list(Resource.objects.public()), keeper.addresses.count()) == ([keeper], 3)
    assert Resource.objects.get(pk=keeper.pk).stamp > stamp
    old, new = (reverse("site:resource", args=[topic.slug, each.pk]) for each in (copy, keeper))
    assert client.get(old).url == new
    with pytest.raises(Conflict, match="has been merged"):
        decisions.approve(copy, None)


@pytest.mark.parametrize("way", ["undo", "separate"])
def test_a_chain_of_merges_is_reversed_exactly(topic, way):
    first, second, keeper = (make_resource(topic, status=status) for status in ("pending", "approved", "approved"))
    merge(first, second, None)
    between = layout()
    decision = merge(second, keeper, None)
    assert keeper.copies.count() == 2
    if way == "undo":
        decisions.undo(decision, None)
    else:
        separate(Address.objects.get(url=second.url), None)
    assert layout() == between


def test_an_address_that_the_crawler_joined_becomes_a_resource_in_the_queue_until_that_is_undone(topic):
    keeper = make_resource(topic, status="approved", other_urls=["https://b.org/x"])
    decision = separate(keeper.addresses.last(), None)
    assert list(Resource.objects.queued().values_list("url", "addresses__url")) == [("https://b.org/x",) * 2]
    decisions.undo(decision, None)
    assert (keeper.addresses.count(), Resource.objects.queued().count()) == (2, 0)
    assert separate(keeper.addresses.last(), None).resource_id == decision.resource_id


def test_merges_and_separations_that_would_lose_something_are_refused(topic):
    public, pending, merged = make_resource(topic, status="approved"), make_resource(topic), make_resource(topic)
    merge(merged, public, None)
    foreign = make_resource(make_topic("other"))
    original = layout()
    for copy, keeper in [
        (public, pending),
        (pending, pending),
        (pending, merged),
        (merged, pending),
        (pending, foreign),
    ]:
        with pytest.raises(Conflict):
            merge(copy, keeper, None)
    with pytest.raises(Conflict, match="main address"):
        separate(pending.addresses.get(), None)
    assert layout() == original


def test_look_alikes_share_a_title_or_a_doi(topic):
    resource = make_resource(topic, "Drying ash", doi="10.1/a")
    alike = [make_resource(topic, "Other", doi="10.1/A", status="approved"), make_resource(topic, "DRYING ASH")]
    untitled = [make_resource(topic, "") for _ in range(2)]
    assert (look_alikes(resource), look_alikes(untitled[0])) == (alike, [])


def showing(topic, *names):
    resource = make_resource(topic)
    for name in names:
        url = f"https://example.org/{name}.jpg"
        resource.cameras.create(url=url, key=text_key(url), kind="image", label=name, thumbnail=name.encode())
    return resource


def shown(resource):
    return [bytes(camera.thumbnail).decode() for camera in resource.cameras.all()]


def test_the_keeper_shows_a_copys_cameras_until_they_are_parted(topic):
    keeper, copy = showing(topic, "pier", "bay"), showing(topic, "bay", "hill")
    merged = merge(copy, keeper, None)
    assert shown(keeper) == ["pier", "bay", "hill"]
    decisions.undo(merged, None)
    assert (shown(keeper), shown(copy)) == (["pier", "bay"], ["bay", "hill"])


def test_a_separated_copy_leaves_the_cameras_that_another_copy_shows_too(topic):
    keeper, first, second = showing(topic, "pier"), showing(topic, "bay", "hill"), showing(topic, "hill")
    merge(first, keeper, None)
    merge(second, keeper, None)
    separate(Address.objects.get(url=first.url), None)
    assert shown(keeper) == ["pier", "hill"]
