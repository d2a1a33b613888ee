import random
from dataclasses import replace

import pytest

from crawler.judging.assessment import CategorySpec, TopicConfig, Verdict
from crawler.judging.learned.dataset import DatasetBuilder
from crawler.judging.registry import judge_for
from crawler.judging.training import train_models
from tests.writing import writing

NAMES = ("Milling", "Pests", "Furniture")
PROFILE = TopicConfig(subjects=tuple(CategorySpec(name, name) for name in NAMES))
TEACHER = DatasetBuilder(PROFILE)


def lessons(subject, count, start=0):
    return [TEACHER.lesson("", writing(subject, start + n), subject in NAMES, subject) for n in range(count)]


def trained(taught, profile=PROFILE):
    return replace(profile, models={name: new.arrays for name, new in train_models(taught, profile).items()})


def opinion(profile, text):
    return judge_for(profile).reconsider("", text, gated=False)


@pytest.fixture(scope="module")
def sound():
    return lessons("Milling", 10) + lessons("Pests", 10) + lessons("Games", 20)


def test_a_small_category_is_not_swallowed_by_a_large_one():
    profile = trained(lessons("Milling", 80) + lessons("Pests", 2))

    assert {opinion(profile, writing("Pests", 500 + n)).categories[0] for n in range(10)} == {"Pests"}


def test_a_page_about_two_subjects_gets_a_secondary_category(sound):
    profile = trained(sound)

    assert set(opinion(profile, "Bandsaw larva kerf moth plank trap.").categories) == {"Milling", "Pests"}
    assert opinion(profile, writing("Pests", 500)).categories == ("Pests",)


def test_a_category_that_is_newer_than_the_model_goes_by_its_keywords(sound):
    profile = trained(sound)
    grown = replace(profile, subjects=(CategorySpec("fire", "Fire", keywords=("wildfire", "ember")), *profile.subjects))

    assert opinion(grown, "Wildfire and embers. A wildfire.").categories[0] == "fire"
    assert opinion(grown, writing("Pests", 500)).categories[0] == "Pests"


def test_misses_are_set_aside_only_once_there_are_enough_decisions_to_test(sound):
    miss = writing("Games", 500)

    assert opinion(trained(lessons("Pests", 6) + lessons("Games", 6)), miss).verdict is Verdict.QUEUE
    assert opinion(trained(sound), miss).verdict is Verdict.ASIDE


def test_decisions_that_follow_no_pattern_earn_no_trust():
    chance = random.Random(0)
    taught = [TEACHER.lesson("", writing("Pests", n), chance.random() < 0.5, "Pests") for n in range(80)]

    models = train_models(taught, PROFILE)

    assert models["relevance"].report["aside_below"] == 0
    assert not models["subject"].report["may_set_aside"]


def test_a_copy_of_a_lesson_counts_once():
    assert train_models(lessons("Pests", 1) * 20, PROFILE)["relevance"].report["approvals"] == 1


def test_more_good_lessons_make_a_model_that_replaces_the_old(sound):
    models = train_models(sound + lessons("Furniture", 5), trained(sound))

    assert not any(model.is_worse for model in models.values())


def test_a_model_that_tests_worse_is_refused_unless_the_categories_changed_or_a_verdict_was_withdrawn():
    arbitrary = [TEACHER.lesson("", writing("Pests", n), True, NAMES[n % 3]) for n in range(45)]
    old = trained(arbitrary)
    old.models["subject"]["held_out"][:] = [n % 3 for n in range(45)]  # as if it had passed every test

    assert train_models(arbitrary, old)["subject"].is_worse
    assert not train_models(arbitrary[1:], old)["subject"].is_worse
    changed = replace(old, subjects=(*old.subjects[:2], CategorySpec("Furniture", "Furniture", "Chairs.")))
    assert not train_models(arbitrary, changed)["subject"].is_worse
