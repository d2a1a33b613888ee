from datetime import timedelta

import pytest
import time_machine
from django.core.files.base import ContentFile
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from crawler import jobs
from crawler.models import FilePiece, Job


def measure(job, unit):
    jobs.report(job, 1, 2, "Measuring")
    return {"summary": "; ".join(f"{file.name} {len(file.content)} {unit}" for file in jobs.files_of(job))}


def refuse(job):
    raise jobs.JobFailed("There is nothing to measure.")


def crash(job):
    raise KeyError("secret")


def die(job):
    raise SystemExit


def be_stopped(job):
    jobs.stop(job)
    jobs.report(job, 1)
    job.topic.delete()


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.setattr(jobs, "import_string", lambda name: globals()[name.rpartition(".")[2]])


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))


def page_of(client, job):
    return client.get(job.get_absolute_url()).text


def test_a_job_runs_outside_the_request_with_its_files_and_then_drops_them(topic, run_tasks, admin_client):
    files = [ContentFile(b"x" * 2_000_001, "big.txt"), ContentFile(b"", "empty.txt")]
    job = jobs.start(topic, measure, "Measuring files", files=files, unit="bytes")
    assert "Waiting to start" in page_of(admin_client, job)

    run_tasks()

    assert "big.txt 2000001 bytes; empty.txt 0 bytes" in page_of(admin_client, job)
    assert not FilePiece.objects.exists()


def test_a_finished_job_leads_to_the_page_that_shows_its_result(topic, run_tasks, admin_client):
    job = jobs.start(topic, measure, "Measuring", shown_at="/somewhere/", unit="")
    run_tasks()
    assert admin_client.get(job.get_absolute_url()).url == f"/somewhere/?job={job.pk}"


@pytest.mark.parametrize(("function", "told"), [(refuse, "There is nothing to measure."), (crash, "(KeyError)")])
def test_a_job_that_fails_says_why(topic, run_tasks, admin_client, function, told):
    job = jobs.start(topic, function, "Measuring")
    run_tasks()
    assert told in page_of(admin_client, job)


def test_a_job_whose_worker_dies_is_run_again_and_then_given_up(topic, run_tasks):
    job = jobs.start(topic, die, "Dying", files=[ContentFile(b"x", "x")])
    states = []
    for minutes in (1, 2):
        with pytest.raises(SystemExit):
            run_tasks()
        jobs.tend()
        states.append(Job.objects.get().state)
        with later(minutes=minutes):
            jobs.tend()
        states.append(Job.objects.get().state)

    job.refresh_from_db()
    assert states == ["running", "waiting", "running", "failed"]
    assert "was interrupted" in job.note
    assert not FilePiece.objects.exists()


def test_a_job_that_no_worker_takes_says_so(topic, admin_client):
    job = jobs.start(topic, refuse, "Measuring")
    assert "The server has not started it yet" not in page_of(admin_client, job)
    with later(seconds=20):
        assert "The server has not started it yet" in page_of(admin_client, job)


def test_a_job_whose_task_was_lost_is_queued_again_though_other_tasks_wait(topic, run_tasks):
    jobs.start(topic, measure, "Measuring", unit="")
    OrmQ.objects.all().delete()
    async_task("crawler.tasks.reread_imports")
    with later(minutes=1):
        jobs.tend()
    run_tasks()
    assert Job.objects.get().state == "done"


def test_a_stopped_job_ends_at_its_next_report(topic, run_tasks):
    jobs.start(topic, be_stopped, "Deleting")
    run_tasks()
    job = Job.objects.get()
    assert (job.state, job.topic) == ("stopped", topic)


def test_old_jobs_are_forgotten(topic, run_tasks):
    jobs.start(topic, refuse, "Measuring")
    run_tasks()
    with later(days=15):
        jobs.tend()
    assert not Job.objects.exists()


def test_staff_who_do_not_curate_see_only_their_own_jobs(topic, client, django_user_model):
    user = django_user_model.objects.create_user("moderator", is_staff=True)
    client.force_login(user)
    own, other = jobs.start(topic, refuse, "Mine", user=user), jobs.start(topic, refuse, "Theirs")
    assert client.get(own.get_absolute_url()).status_code == 200
    assert client.post(other.get_absolute_url()).status_code == 403
