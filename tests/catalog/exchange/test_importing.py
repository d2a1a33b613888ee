import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.exchange import importing
from catalog.exchange.exporting import full_records, public_records
from catalog.exchange.importing import import_records
from catalog.models import Decision
from catalog.moderation import decisions
from tests.factories import make_resource

URL = "https://example.org/oak"
ROW = {"url": URL, "title": "Urban wood", "synopsis": "A kiln.", "categories": ["milling"], "text": "A kiln, a kiln."}


def rows(count):
    return (ROW | {"url": f"{URL}/{number}"} for number in range(count))


def test_a_row_is_stored_with_its_keywords_counted_and_a_decision(topic, admin_user):
    assert str(import_records(topic, [ROW], "approved", admin_user)) == "1 added, 0 updated, 0 unchanged, 0 bad."
    [record] = full_records(topic, "approved")
    assert record["keywords"] == [{"keyword": "kiln", "count": 2}, {"keyword": "urban wood", "count": 1}]
    assert (record["categories"], record["text"]) == (["Milling"], ROW["text"])
    assert Decision.objects.values_list("action", "who").get() == ("import", "admin")
    assert topic.resources.get().stamp > 0


def test_a_rows_own_status_wins_and_rejected_means_off_topic(topic):
    import_records(topic, [ROW, {"url": URL + "2", "status": "Pending"}], "rejected")
    assert set(topic.resources.values_list("status", "rejection")) == {("rejected", "off topic"), ("pending", "")}


def test_spellings_of_one_address_are_one_resource_and_letter_case_still_counts(topic):
    given = [ROW, {"url": "HTTPS://Example.org/oak?utm_source=x#top"}, {"url": "https://example.org/OAK"}]
    report = import_records(topic, given)
    assert (report.added, report.unchanged) == (2, 1)


def test_a_known_resource_gains_what_it_lacks_and_says_what_it_keeps(topic):
    resource = make_resource(topic, "As crawled", other_urls=[URL], aside="gate", categories=["Pests"])
    report = import_records(topic, [ROW], "approved")
    resource.refresh_from_db()
    assert (resource.title, resource.synopsis, resource.primary_category.name) == ("As crawled", "A kiln.", "Milling")
    assert (resource.status, resource.aside, resource.version, report.updated) == ("approved", "", 2, 1)
    assert report.problems() == ["Line 1: A resource has this address already, and keeps its own: title."]


def test_no_import_undoes_an_edit_even_one_that_emptied_a_field(topic):
    resource = make_resource(topic, url=URL, synopsis="Wrong", categories=["Pests"], place_name="Oslo")
    decisions.edit(resource, None, {"synopsis": "", "primary_category": None, "place_name": ""})
    report = import_records(topic, [ROW | {"place": {"name": "Oslo"}}])
    resource.refresh_from_db()
    assert (resource.synopsis, resource.categories, resource.place_name) == ("", [], "")
    assert "synopsis, categories, place" in report.problems()[0]


@pytest.mark.parametrize(
    ("decide", "offered"),
    [
        (decisions.approve, "rejected"),
        (decisions.approve, "pending"),
        (decisions.reject, "approved"),
        (decisions.requeue, "approved"),
        (lambda resource, user: decisions.undo(decisions.approve(resource, user), user), "approved"),
    ],
)
def test_no_import_undoes_a_decision(topic, decide, offered):
    decide(make_resource(topic, url=URL), None)
    status = topic.resources.get().status
    assert import_records(topic, [{"url": URL, "status": offered}]).unchanged == 1
    assert topic.resources.get().status == status


def test_a_category_is_made_once_and_only_up_to_the_limit(topic, monkeypatch):
    monkeypatch.setattr(importing, "MAX_CATEGORIES", 4)
    report = import_records(topic, [{"url": URL + name, "categories": name} for name in ("Fire", "FIRE", "Jobs")])
    assert (report.added, report.new_categories) == (2, ["Fire"])
    assert report.problems() == ["Line 3: “Jobs” would give the topic more than 4 categories."]


def test_a_long_list_of_bad_rows_is_cut_and_says_so(topic):
    report = import_records(topic, [{}] * 1200)
    assert (report.bad, len(report.bad_rows)) == (1200, 1000)
    assert report.problems()[-1].startswith("Only the first 1,000")


def test_rows_are_stored_as_they_are_read_with_no_query_for_each(topic):
    stored = []
    with CaptureQueriesContext(connection) as queries:
        import_records(topic, rows(200), "approved", progress=lambda report: stored.append(report.added))
    assert len(stored) > 2
    assert stored[-1] == 200
    assert len(queries) < 20 * len(stored) <= 120


def test_an_interrupted_import_keeps_its_chunks_and_can_be_run_again(topic):
    def failing():
        yield from rows(100)
        raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        import_records(topic, failing())
    kept = topic.resources.count()
    report = import_records(topic, rows(100))
    assert 0 < kept == report.unchanged == 100 - report.added


def test_an_export_reads_only_one_chunk_before_its_first_record(topic, django_assert_max_num_queries):
    import_records(topic, rows(201), "approved")
    records = full_records(topic, "approved")
    with django_assert_max_num_queries(6):
        next(records)
    topic.resources.filter(url=f"{URL}/200").update(title="Late")
    assert list(records)[-1]["title"] == "Late"


def test_public_records_hold_nothing_unapproved_and_no_text(topic):
    ids = [make_resource(topic, status, status=status, text="x").pk for status in ("pending", "approved", "rejected")]
    assert [(record["title"], "text" in record) for record in public_records(ids)] == [("approved", False)]
