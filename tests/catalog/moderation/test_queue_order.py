import random
from itertools import groupby

from catalog.moderation.queue_order import QueueItem, arranged


def falling(count, site="", first=0, top=0.99, step=0.01):
    return [QueueItem(first + at, top - at * step, site) for at in range(count)]


def test_the_likeliest_come_first_and_every_eighth_is_the_most_doubtful():
    assert list(arranged(falling(99)))[:10] == [0, 1, 2, 3, 4, 5, 6, 49, 7, 8]


def test_sites_that_are_about_as_likely_take_turns():
    queue = falling(5, "a.org") + falling(5, "b.org", first=10, top=0.9)
    assert list(arranged(queue))[:6] == [0, 10, 1, 11, 2, 12]


def test_a_much_likelier_site_has_only_a_short_run():
    queue = falling(30, "a.org", step=0) + falling(30, "b.org", first=100, top=0.55, step=0)
    runs = [len(list(run)) for _, run in groupby(list(arranged(queue))[:30], lambda pk: pk < 100)]
    assert max(runs) <= 3


def test_a_hopeless_site_does_not_get_turns_for_variety():
    queue = falling(40, "a.org") + falling(40, "junk.org", first=100, top=0.02, step=0)
    assert max(list(arranged(queue))[:40]) < 100


def test_a_few_that_were_set_aside_are_offered_only_while_the_queue_lasts():
    order = list(arranged(falling(40), spot_checks=falling(5, first=900)))
    assert [(turn, pk) for turn, pk in enumerate(order, 1) if pk >= 900] == [(12, 900), (37, 901)]
    assert list(arranged([], spot_checks=falling(5))) == []


def test_any_queue_comes_out_whole_and_the_same_whether_shuffled_or_taken_one_at_a_time():
    chance = random.Random(0)
    queue = [QueueItem(pk, round(chance.random(), 1), chance.choice("aaabbcdefghijkl")) for pk in range(120)]
    order = list(arranged(queue))
    assert sorted(order) == list(range(120))
    assert list(arranged(chance.sample(queue, 120))) == order
    for turn, pk in enumerate(order):
        rest = [item for item in queue if item.id not in order[:turn]]
        assert next(arranged(rest, shown=[queue[seen].site for seen in order[:turn]])) == pk
