import time

import pytest
import time_machine

from catalog.models.embedding import ChosenModel
from catalog.search.semantic import model
from catalog.search.semantic.embedding import keep_embedding
from crawler import jobs
from crawler.control import state
from crawler.engine import foreground
from crawler.models import Job
from tests.conftest import unavailable

LEARNING, KEYWORDS = "/admin/topics/wood/learning/", "/admin/topics/wood/keywords/"
OFFER = "Download the sentence model"
OFF = "Turn the sentence model off"


def download(client, back=KEYWORDS):
    client.post(f"{LEARNING}sentence-model/", {"back": back})
    jobs.run(Job.objects.get().pk)
    return Job.objects.get()


def test_a_failed_download_says_so_and_leaves_the_model_off(topic, admin_client, monkeypatch):
    def refuse(*_, **__):
        raise OSError("No route to host")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)

    job = download(admin_client, back="//elsewhere.example/")

    assert (job.state, job.back, model.model_name()) == ("failed", LEARNING, "")
    assert "could not be downloaded" in job.note
    assert all(OFFER in admin_client.get(address).text for address in (LEARNING, KEYWORDS))


@pytest.mark.slow
def test_one_click_downloads_the_model_with_progress_and_turns_it_on(topic, admin_client, monkeypatch):
    notes = []
    monkeypatch.setattr(jobs, "report", lambda job, done, total, note: notes.append(note))

    job = download(admin_client)

    if job.state == "failed" and len(notes) == 1:
        unavailable("the sentence model")
    assert (job.state, job.back, notes[-1]) == ("done", KEYWORDS, "Downloading: 23 of 23 MB")
    doctor, physician, saw = model.current_encoder().phrases(["doctor", "a physician who heals people", "chainsaw"])
    assert doctor @ physician > doctor @ saw + 0.2
    assert not any(OFFER in admin_client.get(address).text for address in (LEARNING, KEYWORDS))


def test_after_a_failed_download_other_processes_wait_too(chosen, monkeypatch):
    asked = []

    def refuse(name, *_, **__):
        asked.append(name)
        raise OSError("No route to host")

    def in_a_new_worker():
        monkeypatch.setattr(model, "_retry_at", {})
        keep_embedding()
        return len(asked)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    assert [in_a_new_worker(), in_a_new_worker()] == [1, 1]
    with time_machine.travel(time.time() + model.RETRY_SECONDS + 1):
        assert in_a_new_worker() == 2


def turn_off(client):
    return client.post(f"{LEARNING}sentence-model/off/", follow=True).text


@pytest.fixture
def chosen(db):
    return ChosenModel.objects.create(name="some/model")


@pytest.fixture
def described(topic):
    """It is being crawled, and has no keywords."""
    topic.keywords.all().delete()
    topic.description = "Felling and sawing trees."
    topic.save()
    state.start(topic)
    return topic


def test_a_curator_can_turn_it_off_and_finds_are_then_judged_again(topic, chosen, admin_client):
    assert OFF in admin_client.get(LEARNING).text
    topic.refresh_from_db()
    before = topic.revision

    page = turn_off(admin_client)

    topic.refresh_from_db()
    assert (model.model_name(), OFFER in page, topic.revision > before) == ("", True, True)
    assert "The sentence model is off." in page


def test_the_hosts_choice_is_not_a_curators_to_undo(topic, admin_client, settings):
    settings.KB_SEMANTIC_MODEL = "some/model"
    page = turn_off(admin_client)
    assert ("only they can turn it off" in page, OFF in page) == (True, False)


def test_it_stays_on_while_a_crawl_has_nothing_else_to_judge_by(described, chosen, admin_client):
    assert "First pause it" in turn_off(admin_client)
    assert model.model_name() == chosen.name
    state.pause(described)
    assert OFFER in turn_off(admin_client)


def test_a_crawl_with_no_keywords_rests_while_the_model_is_not_on_this_machine(described, chosen):
    assert state.allowance(described)[0] == 0
    assert "sentence model is not on this server" in state.standing(described).why
    described.keywords.create(text="oak", role="core")
    assert state.allowance(described) == (state.UNLIMITED, "")


def test_a_crawl_in_the_foreground_asks_for_the_missing_model_itself(described, chosen, monkeypatch):
    asked = []
    monkeypatch.setattr(model, "download_model", asked.append)
    for step in ("catch_up", "prepare_to_fork", "_run_workers"):
        monkeypatch.setattr(foreground, step, lambda *_: None)
    foreground.crawl(described, 1, 1, lambda: None)
    assert asked[:1] == [chosen.name]
