from crawler.frontier import leased_queue
from crawler.models import LinkCheck
from crawler.upkeep import due_queue
from tests.factories import make_resource


def make_check(topic, **fields):
    resource = make_resource(topic)
    return LinkCheck.objects.create(resource=resource, address=resource.url, **fields)


def test_a_worker_whose_lease_ran_out_cannot_store_its_result(topic):
    make_check(topic)
    [late] = leased_queue.take_due(LinkCheck.objects.all(), 5, seconds=-1)
    [current] = leased_queue.take_due(LinkCheck.objects.all(), 5)
    assert leased_queue.take_due(LinkCheck.objects.all(), 5) == []
    assert not leased_queue.release(late, 0, reason="late")
    assert leased_queue.release(current, 0, reason="current")
    assert LinkCheck.objects.get().reason == "current"


def test_an_item_that_keeps_killing_workers_is_put_off_and_its_batch_goes_on(topic, monkeypatch):
    monkeypatch.setattr(due_queue, "side_by_side", lambda work, shares: list(map(work, shares)))
    killer, other = make_check(topic, claims=leased_queue.MAX_CLAIMS), make_check(topic)
    batch = leased_queue.take_due(LinkCheck.objects.all(), 5)
    counted = due_queue.ask_each(batch, lambda check: LinkCheck.objects.get(pk=check.pk).claims, 60)
    assert counted == [(other, 1)]
    assert LinkCheck.objects.get(reason=leased_queue.GIVEN_UP) == killer
    assert not LinkCheck.objects.exclude(claims=0)
