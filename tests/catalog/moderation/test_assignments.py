from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from catalog.models import Resource
from catalog.moderation import decisions
from catalog.moderation.assignments import claim_next, hold, release
from tests.factories import make_moderator, make_resource, make_topic


def together(work, users):
    def run(user):
        try:
            return work(user)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(users)) as pool:
        return list(pool.map(run, users))


def test_an_item_is_one_moderators_until_released_or_left_too_long(topic):
    ann, bob = make_moderator("ann"), make_moderator("bob")
    only = make_resource(topic)
    assert [claim_next(topic, user) for user in (ann, bob, ann)] == [only, None, only]
    release([only.pk], bob)
    assert hold([only.pk], bob) == []
    release([only.pk], ann)
    assert claim_next(topic, bob) == only
    Resource.objects.update(claimed_until=timezone.now())
    assert claim_next(topic, ann) == only


def test_flagged_resources_get_every_fourth_turn_and_all_turns_once_the_queue_is_empty(topic):
    user, seen = make_moderator(), []
    flagged = [make_resource(topic, status="approved", flag="Soft 404").pk for _ in range(4)]
    make_resource(topic, status="approved")
    for _ in range(5):
        make_resource(topic)
    while resource := claim_next(topic, user, seen):
        seen.append(resource.pk)
    assert "".join("F" if pk in flagged else "q" for pk in seen) == "qFqqqFqFF"


@pytest.mark.django_db(transaction=True)
def test_two_moderators_at_once_never_get_the_same_item_and_only_one_decision_on_an_item_stands():
    topic, users, start = make_topic(), [make_moderator("ann"), make_moderator("bob")], Barrier(2, timeout=60)
    ids = [make_resource(topic).pk for _ in range(12)]

    def take_six(user):
        seen = []
        for _ in range(6):
            start.wait()
            seen.append(claim_next(topic, user, seen).pk)
        return seen

    def approve_all(user):
        for resource in list(Resource.objects.order_by("pk")):
            start.wait()
            with suppress(decisions.Conflict):
                decisions.approve(resource, user, {"title": user.username})

    anns, bobs = together(take_six, users)
    assert sorted(anns + bobs) == ids
    together(approve_all, users)
    assert sorted(topic.decisions.values_list("resource", "who")) == sorted(Resource.objects.values_list("pk", "title"))
