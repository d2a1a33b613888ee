import pytest

from catalog.moderation import decisions
from crawler.learning import training
from crawler.learning.refresh import catch_up
from crawler.learning.training import is_out_of_date, train
from crawler.learning.training_data import material
from crawler.models import TrainedModel
from crawler.pipeline.profiles import profile_of
from tests.factories import make_resource, make_topic
from tests.writing import make_find, make_verdicts, writing


def versions(topic):
    return dict(topic.trained_models.values_list("name", "version"))


def test_only_approvals_rejections_as_off_topic_and_examples_teach(topic):
    make_resource(topic, "Waiting")
    make_resource(topic, "Set aside", aside="relevance")
    make_resource(topic, "Approved", status="approved")
    for rejection in ("off topic", "duplicate", "poor quality"):
        make_resource(topic, rejection, status="rejected", rejection=rejection)
    make_resource(make_topic("other"), "Of another topic", status="approved")
    topic.examples.create(title="Example", text="Words", key=1, on_topic=False)

    taught = {each.title: each.on_topic for each in material(topic)}

    assert taught == {"Approved": True, "off topic": False, "Example": False}


def test_a_category_teaches_only_if_a_person_gave_it_or_saw_it(topic):
    make_resource(topic, "Guessed", status="approved", categories=["Pests"])
    make_resource(topic, "Given", status="approved", categories=["Pests"], edited_fields=["primary_category"])
    decisions.approve(make_resource(topic, "Seen", categories=["Pests"]), None)

    assert {each.title: each.category for each in material(topic)} == {"Guessed": "", "Given": "pests", "Seen": "pests"}


def test_a_record_with_no_text_teaches_by_its_abstract_and_a_bare_address_not_at_all(topic):
    make_resource(topic, "Paper", synopsis="An abstract.", status="approved")
    make_resource(topic, "", status="approved")

    assert [each.text for each in material(topic)] == ["An abstract."]


def test_among_too_many_decisions_the_oldest_of_the_largest_category_give_way(topic):
    make_resource(topic, "Rare", status="approved", categories=["Pests"])
    make_resource(topic, "Rejected", status="rejected")
    for number in range(5):
        make_resource(topic, f"Common {number}", status="approved", categories=["Milling"])

    assert {each.title for each in material(topic, 4)} == {"Rare", "Rejected", "Common 3", "Common 4"}


def test_a_topic_with_no_decisions_trains_no_model(topic):
    assert "no decisions" in str(train(topic))
    assert versions(topic) == {}


@pytest.mark.parametrize(("status", "first"), [("approved", "Pests"), ("rejected", "Milling")])
def test_a_single_decision_already_orders_the_queue(topic, status, first):
    make_find(topic, "Pests", 1, status=status)
    finds = {make_find(topic, name).pk: name for name in ("Milling", "Pests")}

    catch_up(topic)

    assert finds[topic.resources.queued().latest("score").pk] == first
    assert topic.resources.queued().count() == 2


def test_a_training_too_large_to_hold_gives_the_same_models_and_leaves_no_file(topic, monkeypatch, settings):
    def learned():
        topic.trained_models.all().delete()
        train(topic)
        arrays = {model.name: model.arrays() for model in topic.trained_models.all()}
        return {(name, key): array.tolist() for name in arrays for key, array in arrays[name].items()}

    make_verdicts(topic, 2)
    held, files = learned(), set(settings.KB_DATA_DIR.iterdir())
    monkeypatch.setattr(training, "MAX_HELD_BAG_BYTES", 1000)

    assert learned() == held != {}
    assert set(settings.KB_DATA_DIR.iterdir()) == files


def test_one_example_of_a_category_files_its_like(topic):
    topic.examples.create(text=writing("Furniture", 1), key=1, category=topic.categories.get(name="Furniture"))
    find = make_find(topic, "Furniture")

    catch_up(topic)

    find.refresh_from_db()
    assert find.primary_category.name == "Furniture"


@pytest.mark.parametrize(
    "change",
    [
        lambda topic: decisions.approve(make_find(topic, "Pests"), None),
        lambda topic: decisions.requeue(topic.resources.get(), None),
        lambda topic: decisions.edit(topic.resources.get(), None, {"primary_category": topic.categories.first()}),
        lambda topic: topic.resources.update(format="html"),
        lambda topic: topic.examples.update(category=topic.categories.first()),
        lambda topic: topic.examples.update(on_topic=False),
        lambda topic: topic.examples.all().delete(),
        lambda topic: topic.categories.create(name="Fire"),
        lambda topic: topic.keywords.create(text="slab"),
    ],
)
def test_a_change_in_what_teaches_calls_for_training(topic, change):
    make_find(topic, "Milling", status="approved")
    topic.examples.create(text=writing("Pests"), key=1)
    train(topic)
    assert not is_out_of_date(topic)

    change(topic)

    assert is_out_of_date(topic)


def test_catching_up_with_nothing_new_writes_nothing_and_reads_no_text(topic, django_assert_max_num_queries):
    make_verdicts(topic, 1)
    make_find(topic, "Pests")
    catch_up(topic)

    with django_assert_max_num_queries(21) as captured:
        catch_up(topic)

    assert all(query["sql"].startswith("SELECT") and "resourcetext" not in query["sql"] for query in captured)


@pytest.mark.parametrize(
    "harm",
    [
        lambda models: models.delete(),
        lambda models: models.update(packed=b"PK\x03\x04 torn"),
        lambda models: models.update(format=0),
    ],
)
def test_a_missing_damaged_or_outdated_model_is_rebuilt_unasked(topic, harm):
    make_verdicts(topic, 1)
    catch_up(topic)

    harm(TrainedModel.objects.filter(name="subject"))
    assert set(profile_of(topic).models) == {"relevance", "words"}
    catch_up(topic)

    assert set(profile_of(topic).models) == {"relevance", "subject", "words"}


def test_withdrawing_the_last_decision_removes_the_models_but_not_that_of_links(topic):
    TrainedModel.objects.create(topic=topic, name="links")
    approved = make_find(topic, "Pests", status="approved")
    catch_up(topic)
    assert len(versions(topic)) == 4

    decisions.requeue(approved, None)
    catch_up(topic)

    assert list(versions(topic)) == ["links"]


def test_the_old_model_stays_if_the_new_one_tests_worse(topic):
    for number in range(40):
        topic.examples.create(text=writing("Pests", number), key=number, on_topic=number % 2)
    train(topic)
    model = topic.trained_models.get(name="relevance")
    flawless = {"held_out": model.arrays()["held_out"] * 0 + [number % 2 for number in range(40)]}
    model.replace_arrays({**model.arrays(), **flawless})
    model.save()

    assert "relevance model tested worse" in str(train(topic))
    assert versions(topic)["relevance"] == model.version
    assert not is_out_of_date(topic)


def test_a_topic_of_webcams_trains_its_text_classifier_too(db):
    topic = make_topic(kind="webcams")
    make_verdicts(topic, 2)

    train(topic)

    learned = profile_of(topic).models["webcam text"]
    at = learned["words"].tolist().index("goblin")
    assert learned["other"][at] > learned["webcam"][at] == 0
