import pytest

from catalog.search.semantic import model
from crawler import jobs
from crawler.models import Job
from tests.conftest import unavailable

LEARNING, KEYWORDS = "/admin/topics/wood/learning/", "/admin/topics/wood/keywords/"
OFFER = "Download the sentence model"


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
