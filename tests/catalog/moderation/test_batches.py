import pytest

from catalog.exchange.importing import import_records
from catalog.models import Correction, Decision, Resource
from catalog.moderation import batches, corrections, decisions, names
from catalog.moderation.bulk_edits import BulkEdit
from catalog.moderation.categories import merge_category
from catalog.moderation.undo_batch import undo_batch
from tests.factories import make_moderator, make_resource


def column(name):
    return list(Resource.objects.order_by("pk").values_list(name, flat=True))


def fresh(resource):
    return Resource.objects.get(pk=resource.pk)


def set_all(topic, *edit):
    batch = batches.begin(topic.pk, None, "Set")
    batches.carry_out(batch, column("pk"), BulkEdit(*edit).as_change(topic, None))
    return batch


def merge(topic, spellings, preferred, field="authors"):
    batch = names.begin_merge(topic, field, spellings, preferred, None)
    batches.carry_out(batch, names.resources_naming(topic, field, spellings), names.respelling(batch))
    return batch


def found(topic, **values):
    corrections.apply_corrections(resource := make_resource(topic, **values))
    return resource


def test_undoing_keeps_later_changes_and_says_what_it_skipped(topic):
    _, retitled, changed, deleted = (make_resource(topic, t, publisher="Home", doubtful=["publisher"]) for t in "ABCD")
    batch = set_all(topic, "publisher", "Kew")
    decisions.edit(fresh(retitled), None, {"title": "Hers"})
    later = decisions.edit(fresh(changed), make_moderator("ann"), {"publisher": "FAO"})
    deleted.delete()
    outcome = undo_batch(batch, None)
    assert outcome.skips == ["“C”: Edited by ann since.", "“A deleted resource”: It has been deleted."]
    assert (column("publisher"), column("title")) == (["Home", "Home", "FAO"], ["A", "Hers", "C"])
    assert column("edited_fields") == [[], ["title"], ["publisher"]]
    assert column("doubtful") == [["publisher"], ["publisher"], []]
    decisions.undo(later, None)
    assert (undo_batch(batch, None).done, column("publisher")) == (1, ["Home"] * 3)


def test_tags_are_added_taken_away_and_undone_one_by_one(topic):
    resource, tags = make_resource(topic), topic.own_fields.get()
    first = set_all(topic, "field_tags", ["a", "b"], "add")
    set_all(topic, "field_tags", ["c"], "add")
    taken = set_all(topic, "field_tags", ["B"], "remove")
    assert tags.value_of(fresh(resource)) == ["a", "c"]
    undo_batch(taken, None)
    undo_batch(first, None)
    assert tags.value_of(fresh(resource)) == ["c"]


def test_a_category_that_the_machine_had_guessed_becomes_a_persons_and_is_undone_after_a_merge(topic):
    make_resource(topic, categories=["Pests"])
    make_resource(topic, categories=["Milling"])
    milling, pests, furniture = topic.categories.all()
    batch = set_all(topic, "primary_category", pests.pk)
    assert all("primary_category" in edited for edited in column("edited_fields"))
    merge_category(pests, furniture)
    undo_batch(batch, None)
    assert (column("primary_category"), column("edited_fields")) == ([furniture.pk, milling.pk], [[], []])


def test_a_batch_that_is_run_again_goes_on_and_one_that_was_undone_stops(topic):
    ids = [make_resource(topic).pk for _ in range(3)]
    batch, change = batches.begin(topic.pk, None, "Set"), BulkEdit("publisher", "Kew").as_change(topic, None)
    batches.carry_out(batch, ids[:1], change)
    assert (batches.carry_out(batch, ids[:2], change).done, batch.followers.count()) == (2, 2)
    undo_batch(batch, None)
    batches.carry_out(batch, ids, change)
    assert column("publisher") == [""] * 3


def test_a_spread_correction_is_one_batch_with_its_later_finds(topic):
    ann, source, _ = make_moderator(), make_resource(topic), make_resource(topic)
    [correction] = corrections.suggested_by(decisions.edit(source, ann, {"publisher": "Kew"}))
    corrections.spread(correction, ann)
    found(topic)
    assert undo_batch(Decision.objects.get(action="batch"), ann).done == 2
    assert (column("publisher"), Correction.objects.count()) == (["Kew", "", ""], 0)


def test_a_merge_reaches_later_finds_and_imports_and_is_undone_in_them_too(topic):
    make_resource(topic, authors=["A. Lee", "Bo", "Lee, Ann"], status="approved")
    make_resource(topic, authors=["a. lee"])
    batch = merge(topic, ["A. Lee", "Lee, Ann"], "Ann Lee")
    assert found(topic, authors=["A. Lee"], doubtful=["authors"]).doubtful == ["authors"]
    row = {"url": "https://example.org/new", "authors": ["Lee, Ann"], "corporate_authors": ["Lee, Ann"]}
    assert [import_records(topic, [row]).problems() for _ in range(2)] == [[], []]
    assert column("authors") == [["Ann Lee", "Bo"], ["a. lee"], ["Ann Lee"], ["Ann Lee"]]
    assert column("corporate_authors")[-1] == ["Ann Lee"]
    undo_batch(batch, None)
    found(topic, authors=["A. Lee"])
    assert column("authors") == [["A. Lee", "Bo", "Lee, Ann"], ["a. lee"], ["A. Lee"], ["Lee, Ann"], ["A. Lee"]]


def test_the_merges_of_two_authors_of_one_work_are_undone_in_any_order(topic):
    make_resource(topic, authors=["A. Lee", "B. Wu"])
    first, _ = merge(topic, ["A. Lee"], "Ann Lee"), merge(topic, ["B. Wu"], "Bo Wu")
    undo_batch(first, None)
    assert column("authors") == [["A. Lee", "Bo Wu"]]


@pytest.mark.parametrize(("merges", "kept"), [("AB BC", "C"), ("AB BA", "A"), ("AB BC CA", "A")])
def test_the_latest_choice_of_spelling_holds(topic, merges, kept):
    for old, new in merges.split():
        merge(topic, [old], new, "publisher")
    assert {found(topic, publisher=name).publisher for name in set(merges) - {" "}} == {kept}


def test_a_merge_spares_what_a_person_wrote_or_undid_and_does_not_stop_a_sites_correction(topic):
    merge(topic, ["A. Lee"], "Ann Lee")
    written, undone = found(topic, authors=["A. Lee"], edited_fields=["authors"]), found(topic, authors=["A. Lee"])
    decisions.undo(undone.decisions.get(), None)
    corrections.apply_corrections(undone := fresh(undone))
    assert written.authors == undone.authors == ["A. Lee"]
    Correction.objects.create(topic=topic, site="example.org", field="publisher", new=["Kew"])
    assert found(topic, authors=["A. Lee"]).publisher == "Kew"
