from catalog.exchange.importing import import_records
from catalog.models import FoundKeyword
from crawler.learning.recounting import RESOURCES_AT_ONCE, recount
from tests.factories import make_resource


def keywords_of(resource):
    return dict(resource.found_keywords.values_list("keyword", "count"))


def test_an_approved_resource_gets_fresh_keywords_and_stays_public(topic):
    resource = make_resource(topic, "Notes", text="Slabs, a slab and a kiln.", status="approved", keywords={"kiln": 1})
    stamp = resource.stamp
    recount(topic)
    resource.refresh_from_db()
    assert resource.stamp == stamp

    topic.keywords.create(text="slab")
    topic.keywords.filter(text="kiln").update(role="exclude")
    recount(topic)

    resource.refresh_from_db()
    assert keywords_of(resource) == {"slab": 2}
    assert (resource.status, resource.aside) == ("approved", "")
    assert resource.stamp > stamp


def test_keywords_that_an_import_listed_are_kept(topic):
    record = {"url": "https://example.org/", "text": "A kiln.", "keywords": [{"keyword": "veneer", "count": 4}]}
    import_records(topic, [record], "approved")

    recount(topic)

    assert keywords_of(topic.resources.get()) == {"veneer": 4, "kiln": 1}


def test_it_goes_on_from_where_its_time_ran_out(topic):
    import_records(
        topic, [{"url": f"https://example.org/{n}", "text": "A slab."} for n in range(RESOURCES_AT_ONCE + 5)]
    )
    topic.keywords.create(text="slab")

    recount(topic, seconds=0)
    assert FoundKeyword.objects.count() == RESOURCES_AT_ONCE
    recount(topic, seconds=0)
    assert FoundKeyword.objects.count() == RESOURCES_AT_ONCE + 5
