"""A topic that has only a description, while the sentence model cannot be loaded."""

import pytest
from django.core.management import CommandError, call_command

from canon.url_causes import UrlCause
from catalog.models import Resource
from catalog.models.embedding import ChosenModel
from catalog.search.semantic import model
from catalog.search.semantic.embedding import keep_embedding
from crawler import jobs, tasks
from crawler.control import state
from crawler.discovery import openalex_fallback
from crawler.models import HeldWork, Url, WaitingScan
from crawler.pipeline.seeds import add_seeds
from crawler.reading import tesseract
from crawler.services import sources
from crawler.services.inspection import Inspector
from knowledgebase.doctor import run_checks
from tests.crawling import ON_TOPIC, article, elsewhere, prose
from tests.encoders import WordEncoder
from tests.factories import make_resource
from tests.watching import make_url

NAME = "some/model"


@pytest.fixture(autouse=True)
def described(topic, data_folder, monkeypatch):
    """The model's files are there, and damaged."""

    def damaged(*_):
        raise ValueError("Protobuf parsing failed.")

    for file in model.NEEDED_FILES:
        (path := data_folder / "models" / NAME / file).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    for name, value in {"Model": damaged, "_models": {}, "_retry_at": {}}.items():
        monkeypatch.setattr(model, name, value)
    ChosenModel.objects.create(name=NAME)
    topic.keywords.all().delete()
    topic.description = ON_TOPIC
    topic.save()
    state.start(topic)


def test_the_crawl_rests_and_says_why_and_goes_on_once_the_model_is_mended(topic, site, monkeypatch):
    for title, text in {"Ferries": "Ferries run until ice closes our harbour. ", "Wood": ON_TOPIC}.items():
        add_seeds(topic, [site.serve(f"/{title}", article(title, text=text * 9))])
    tasks.shift()
    model._retry_at.clear()  # the dashboard is another process's
    assert not site.requests
    assert "or is damaged" in state.standing(topic).why

    encoder = WordEncoder()
    encoder.name = NAME
    monkeypatch.setattr(model, "Model", lambda *_: encoder)
    monkeypatch.setattr(model, "RETRY_SECONDS", 0)
    keep_embedding()
    tasks.shift()
    assert [resource.title for resource in topic.resources.all()] == ["Wood"]


def test_what_was_set_aside_stays_there(topic):
    find = make_resource(topic, "Ferries", text=prose(1), origin="crawled", aside=Resource.Aside.GATE)
    tasks.keep_up()
    find.refresh_from_db()
    assert find.aside == Resource.Aside.GATE


def test_sources_are_not_read(topic, site):
    source = topic.sources.create(url=site.url("/feed"))
    tasks.watch_sources()
    jobs.run(jobs.start(topic, sources.check, "Checking", source_id=source.pk).pk)
    assert not site.requests


def test_a_blocked_article_is_held_until_it_can_be_judged(topic):
    url = make_url(topic, "https://example.org/a", state=Url.State.FORBIDDEN)
    HeldWork.objects.create(url=url, record={"title": "Ferries"})
    openalex_fallback.queue_blocked_articles(topic)
    assert not HeldWork.objects.get().is_settled


def test_a_scan_waits(topic, site, monkeypatch):
    monkeypatch.setattr(tesseract, "installed_languages", lambda: ["eng"])
    monkeypatch.setattr(tesseract, "is_installed", lambda: True)
    make_url(topic, site.url("/scan.pdf"), state=Url.State.UNREADABLE, cause=UrlCause.NO_TEXT)
    tasks.read_scans()
    assert (site.requests, WaitingScan.objects.get().failures) == ([], 0)


def test_no_page_is_inspected_or_read_again(topic, tmp_path):
    (page := tmp_path / "ferries.html").write_text(elsewhere("Ferries"))
    with Inspector(topic) as inspector:
        assert "sentence model" in inspector.file(page).error
    with pytest.raises(CommandError, match="sentence model"):
        call_command("reanalyse", topic.slug, page)


def test_doctor_says_which_folder_to_delete(data_folder):
    (finding,) = [finding for part, finding in run_checks.examine() if part == "Model"]
    assert finding.level == "FAULT"
    assert f"delete {data_folder / 'models' / NAME}" in finding.text
