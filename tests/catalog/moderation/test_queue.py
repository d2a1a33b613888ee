from itertools import islice

from catalog.exchange.exporting import full_records
from catalog.models import Resource
from catalog.moderation.queue import in_review_order
from tests.factories import make_resource, make_topic


def crowd(topic, count, **fields):
    Resource.objects.bulk_create(Resource(topic=topic, url="https://a.org/", **fields) for _ in range(count))


def test_only_the_topics_own_queue_is_offered(topic):
    wanted = [make_resource(topic, score=score).pk for score in (0.6, 0.9)]
    make_resource(topic, status="approved")
    make_resource(topic, status="rejected")
    make_resource(make_topic("other"))
    assert list(in_review_order(topic)) == wanted[::-1]


def test_spot_checks_come_from_what_the_models_set_aside_and_not_from_rules(topic):
    crowd(topic, 70)
    crowd(topic, 5, aside="rule")
    crowd(topic, 20, aside="relevance")
    order = list(in_review_order(topic))
    assert list(Resource.objects.filter(pk__in=order).exclude(aside="").values_list("aside")) == [("relevance",)] * 3
    assert list(in_review_order(topic)) == order


def test_other_sites_and_doubtful_items_reach_the_front_of_a_long_queue(topic, monkeypatch):
    monkeypatch.setattr("catalog.moderation.queue.ARRANGED_ITEMS", 10)
    crowd(topic, 130, site="a.org", score=0.9)
    other = make_resource(topic, score=0.8)
    doubtful = make_resource(topic, url="https://a.org/doubt", score=0.48)
    front = list(islice(in_review_order(topic), 8))
    assert (front[1], front[7]) == (other.pk, doubtful.pk)
    assert sorted(in_review_order(topic)) == sorted(topic.resources.values_list("pk", flat=True))


def test_pending_records_are_exported_in_review_order(topic):
    for title, site, score in [("1", "a", 0.9), ("3", "a", 0.89), ("2", "b", 0.8)]:
        make_resource(topic, title, url=f"https://{site}.org/{title}", score=score)
    make_resource(topic, "4", aside="gate", score=1)
    assert [record["title"] for record in full_records(topic, "pending")] == ["1", "2", "3", "4"]
