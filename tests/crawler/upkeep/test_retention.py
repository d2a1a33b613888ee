from axes.models import AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.utils import timezone
from django_q.models import Task

from catalog.db.change_log import delete_resources
from catalog.models import ResourceText, Thumbnail, Tombstone
from catalog.moderation import decisions
from catalog.search.index import current_index
from crawler.models import ArticlePage, FindEvidence, Url
from crawler.pipeline.seeds import add_seeds, offer
from crawler.tasks import tidy
from crawler.upkeep import retention
from tests.factories import make_resource


def test_logs_are_bounded_in_age_and_number(admin_user, client, days_pass, monkeypatch):
    def log(name):
        Task.objects.create(id=name, started=timezone.now(), stopped=timezone.now(), success=False)
        LogEntry.objects.create(user=admin_user, action_flag=1)
        AccessLog.objects.create(username=name)

    log("old")
    client.force_login(admin_user)
    days_pass(91)
    log("new")
    tidy()
    assert [model.objects.count() for model in (Task, LogEntry, AccessLog, Session)] == [1, 1, 1, 0]
    monkeypatch.setattr(retention, "MAX_LOG_ROWS", 1)
    days_pass(1)
    log("newest")
    tidy()
    assert Task.objects.get().pk == "newest"


def test_only_texts_that_nobody_decided_on_are_pruned_and_the_worst_go_first(topic, settings):
    safe = [make_resource(topic, score=0, **fields) for fields in ({"origin": "imported"}, {"status": "rejected"}, {})]
    decisions.edit(safe[-1], None, {"title": "Mended"})
    likely, unlikely, _ = (
        make_resource(topic, **fields) for fields in ({"score": 0.8}, {"score": 0.2}, {"score": 1, "aside": "subject"})
    )
    for bound, kept in ((2, [likely, unlikely]), (1, [likely]), (0, [])):
        settings.KB_UNDECIDED_TEXTS = bound
        tidy()
        assert {text.resource for text in ResourceText.objects.all()} == {*safe, *kept}
    assert topic.resources.count() == 6


def test_a_full_frontier_sheds_its_least_promising_urls_and_says_why(topic, settings):
    settings.KB_FRONTIER_URLS = 2
    add_seeds(topic, ["https://example.org/seed"])
    for number in range(1, 6):
        offer(topic, [f"https://example.org/{number}"], "It was linked.", priority=number / 10)
    tidy()
    states = {url.address.rpartition("/")[2]: url.state for url in Url.objects.all()}
    assert states == {"seed": "waiting", "5": "waiting", "4": "waiting", "3": "skipped", "2": "skipped"}
    assert {url.reason for url in Url.objects.filter(state="skipped")} == {retention.CROWDED_OUT}


def test_an_index_that_missed_the_tombstones_does_not_keep_what_was_deleted(topic, monkeypatch):
    monkeypatch.setattr(retention, "MAX_TOMBSTONES", 1)
    resources = [make_resource(topic, status="approved") for _ in range(3)]
    assert current_index(topic).searcher.num_docs == 3
    delete_resources([resource.pk for resource in resources[:2]])
    tidy()
    assert (Tombstone.objects.count(), current_index(topic).searcher.num_docs) == (0, 1)


def test_what_served_only_the_review_goes_with_a_pruned_text_or_long_after_a_decision(topic, settings, days_pass):
    approved, rejected, pending = finds = [make_resource(topic) for _ in range(3)]
    for find in finds:
        Thumbnail.objects.create(resource=find, image=b"x")
        FindEvidence.objects.create(resource=find, topic=topic, site_key=1, evidence={}, chosen={})
        ArticlePage.objects.create(resource=find, topic=topic, key=find.pk, title_key=1, number=1, is_sure=1, text="x")
    decisions.approve(approved, None)
    decisions.reject(rejected, None)

    def left():
        tidy()
        rows = (Thumbnail.objects.all(), ArticlePage.objects.exclude(text=""), FindEvidence.objects.all())
        return [{row.resource for row in each} for each in rows]

    assert left() == [set(finds)] * 3
    days_pass(91)
    assert left() == [{approved, pending}, {approved, pending}, {pending}]
    settings.KB_UNDECIDED_TEXTS = 0
    assert left() == [{approved}, {approved}, {pending}]
