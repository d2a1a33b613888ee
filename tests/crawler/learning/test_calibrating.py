import numpy as np
import pytest

from catalog.models import Topic
from catalog.moderation.chances import good_finds_left, percentage
from crawler.judging.learned.calibration import calibrated
from crawler.judging.learned.features import logistic
from crawler.learning.refresh import catch_up
from crawler.learning.training_data import material
from tests.factories import make_resource
from tests.writing import make_find, make_verdicts


def shown(client):
    """The first review card, the list of resources and the dashboard."""
    card = client.post("/admin/catalog/resource/review/wood/next/").json()["card"]
    return card, client.get("/admin/catalog/resource/").text, client.get("/admin/topics/wood/").text


def model_of(odds, good):
    return {"calibration": (1, 0), "held_out": odds, "approved": good, "sampled": np.ones(len(odds), bool)}


def test_the_estimate_allows_for_the_likeliest_having_been_decided_first():
    good = np.arange(1000) < 150
    odds = np.random.default_rng(0).normal(2.5 * good)
    decided, waiting = np.split(np.argsort(-odds), [100])
    scores = logistic(odds[waiting]).tolist()

    curve = calibrated(model_of(odds[decided], good[decided]), scores)

    assert sum(map(curve.chance, scores)) == pytest.approx(good[waiting].sum(), rel=1 / 3)


def test_scores_that_tell_nothing_give_no_chances():
    assert calibrated(model_of(np.arange(60.0), np.arange(60) % 2 == 0), [0.2, 0.9]) is None


def test_no_chance_is_shown_after_a_few_decisions(topic, admin_client):
    make_verdicts(topic, 1)
    make_find(topic, "Pests")
    catch_up(topic)

    card, listed, dashboard = shown(admin_client)

    assert "ikely" not in card
    assert '<td class="field-likelihood">-</td>' in listed
    assert "good finds" not in dashboard


def test_once_calibrated_chances_and_the_good_finds_that_remain_are_shown(topic, admin_client):
    make_verdicts(topic)
    for number in range(4):
        make_find(topic, "Pests", number)
        make_find(topic, "Games", number)
    catch_up(topic)

    card, listed, dashboard = shown(admin_client)

    assert "Likely, over 95%" in card
    assert "under 5%" in listed
    assert "About 4 good finds remain in the queue." in dashboard


def test_chances_follow_the_finds_that_come_after_the_last_decision(topic, monkeypatch):
    make_verdicts(topic)
    catch_up(topic)
    for number in range(4):
        make_find(topic, "Pests", number)
        make_find(topic, "Games", number)
    catch_up(topic)

    assert good_finds_left(topic) == pytest.approx(4, abs=0.5)
    monkeypatch.delattr("crawler.learning.calibrating.calibrated")  # with nothing new, it is not fitted again
    catch_up(topic)


def test_the_least_bad_of_a_bad_queue_is_not_called_likely(topic, admin_client):
    Topic.objects.update(learned_aside=False)
    make_verdicts(topic)
    for number in range(8):
        make_find(topic, "Games", number)
    catch_up(topic)

    assert "Unlikely, under 5%" in shown(admin_client)[0]
    assert good_finds_left(topic) < 1


def test_imported_favourites_say_nothing_of_how_good_the_queue_is(topic):
    make_resource(topic, "A bookmark", status="approved")

    assert [each.is_sampled for each in material(topic)] == [False]


def test_a_chance_is_rounded_and_never_certain():
    assert [percentage(chance) for chance in (0, 0.83, 1)] == ["under 5%", "85%", "over 95%"]
