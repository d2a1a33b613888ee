import pytest
from django.urls import reverse

from canon.keywords import Role
from catalog.keywords import remove_keywords, set_role
from catalog.moderation import decisions
from catalog.moderation.merge import merge, separate
from crawler import jobs
from crawler.frontier.url_rules import add_rule, add_rules, remove_rule
from crawler.models import Job
from crawler.services import exclusions
from tests.factories import make_resource

FOOD, SITE = "It holds the exclusion keyword “food”.", "shop.org is an excluded site."


@pytest.fixture
def work(topic):
    return make_resource(topic, url="https://shop.org/cart", text="Urban wood, food and zebras.", status="approved")


def exclude(topic, word):
    jobs.run(jobs.start(topic, exclusions.save, "Excluding", proposed=[["keyword", word]]).pk)
    assert not Job.objects.exclude(state="done")
    return topic.keywords.filter(text=word)


@pytest.mark.parametrize("keyword_first", [True, False])
def test_a_flag_stays_until_its_last_cause_is_gone(topic, work, keyword_first):
    food, rule = exclude(topic, "food"), add_rule(topic, "site", "shop.org")
    removals = [(lambda: remove_keywords(topic, food), SITE), (lambda: remove_rule(rule), FOOD)]
    (first, left), (second, _) = removals if keyword_first else removals[::-1]
    first()
    assert work.flag == left
    second()
    assert work.flag == ""


def test_each_keyword_and_each_rule_has_a_flag_of_its_own(topic, work):
    zebra, _ = exclude(topic, "zebra"), exclude(topic, "food")
    site, _ = add_rules(topic, [("site", "shop.org"), ("part", "cart")])
    remove_keywords(topic, zebra)
    remove_rule(site)
    assert [flag.about for flag in work.flags.open()] == ["food", "cart"]


@pytest.mark.parametrize("way", ["delete", "bulk", "rename", "role"])
def test_a_keyword_that_stops_being_an_exclusion_takes_its_flags_along(admin_client, topic, work, way):
    pk = exclude(topic, "food").get().pk
    assert work.flag == FOOD
    if way == "delete":
        admin_client.post(reverse("admin:catalog_keyword_delete", args=[pk]), {"post": "yes"})
    elif way == "bulk":
        form = {"action": "delete_selected", "_selected_action": pk, "post": "yes"}
        admin_client.post(reverse("admin:catalog_keyword_changelist"), form)
    elif way == "rename":
        admin_client.post(reverse("admin:catalog_keyword_change", args=[pk]), {"text": "fodder", "role": "exclude"})
    else:
        set_role(topic, topic.keywords.filter(pk=pk), Role.SUBJECT)
    assert work.flag == ""


def test_undoing_a_verdict_brings_back_only_the_flags_that_still_apply(topic, work):
    food, _ = exclude(topic, "food"), add_rule(topic, "site", "shop.org")
    approval = decisions.approve(work, None)
    assert (work.flag, approval.before["flag"]) == ("", FOOD)
    remove_keywords(topic, food)
    decisions.undo(approval, None)
    assert [str(flag) for flag in work.flags.open()] == [SITE]


def test_a_separated_copy_gets_its_flag_back(topic, work):
    add_rule(topic, "site", "shop.org")
    keeper = make_resource(topic, status="approved")
    merge(work, keeper, None)
    assert work.flag == ""
    separate(keeper.addresses.get(url=work.url), None)
    assert work.flag == SITE
