"""Release 1.0 itself, taken from git, meets this version: killed in a crawl, left running, and gone back to."""

import gzip
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django_q.models import Failure, OrmQ, Schedule, Success

from benchmarks.frozen import free_port, stop
from catalog.models import Resource
from crawler.models import Job, Url
from crawler.pipeline.seeds import add_seeds
from knowledgebase.backups.before_upgrade import back_up_before_upgrade
from knowledgebase.backups.dialects import ask
from knowledgebase.environment import SQLITE_FILE
from tests.conftest import unavailable
from tests.crawling import article, crawl, elsewhere, pages
from tests.databases import KINDS, MYSQL_URL, database_at, new_database
from tests.factories import make_topic
from tests.web import Site

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
RELEASE = "56e64e2"
PATIENCE_SECONDS = 300
OLD_TASKS = {"crawler.upkeep.tasks.tidy", "crawler.upkeep.links.check_links", "crawler.watching.mail.send_due"}
IN_THE_RELEASE = """
from django.core.files.base import ContentFile
from django.core.management import call_command
from django_q.scheduler import scheduler
from catalog import decisions
from crawler import control, jobs, tasks
from crawler.curating.importing import load_resources

call_command("migrate", verbosity=0)
call_command("topic", "import", "topic.toml")
call_command("crawl", "wood", "--max-pages", "1", "--workers", "1")
topic = Topic.objects.get()
decisions.approve(topic.resources.get(), None, {"title": "Edited"})
upload = ContentFile(b"url,title\\nhttp://127.0.0.2:%d/late,Uploaded\\n", "late.csv")
jobs.start(topic, load_resources, "Importing", files=[upload], status="pending")
control.start(topic)
scheduler()
tasks.shift()
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        unavailable("the project's git history")
    subprocess.run(["tar", "-x"], cwd=(folder := tmp_path_factory.mktemp("release")), input=archive.stdout, check=True)
    return folder


@contextmanager
def running(code, folder, *arguments):
    url = urlsplit(MYSQL_URL)._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    variables = {
        "PYTHONPATH": str(code),
        "DJANGO_SETTINGS_MODULE": "knowledgebase.settings",
        "KB_DATA_DIR": str(folder),
        "KB_DATABASE_URL": url if connection.vendor == "mysql" else "",
        "KB_CRAWL_WORKERS": "1",
    }
    program = [sys.executable, code / "manage.py", *arguments]
    process = subprocess.Popen(program, cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE)
    try:
        yield process
    finally:
        stop(process)
        process.stdout.close()


def wait_until(process, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.5)


@pytest.mark.parametrize("kind", KINDS)
def test_it_upgrades_with_nothing_lost_and_the_crawl_goes_on(release, kind, data_folder, django_db_blocker):
    has_hung = threading.Event()

    def answer(request):
        if request.path != "/late" and not has_hung.is_set():
            has_hung.set()
            site.pause(PATIENCE_SECONDS)
        return article(f"Page {request.path}", f"/{request.path[1]}-more")

    with django_db_blocker.unblock(), new_database(kind, data_folder), Site("127.0.0.2") as site:
        site.serve("/robots.txt", status=404)
        site.serve("/late", status=404)
        site.handle("/", answer)
        seed = site.serve("/", article("Home", "/a", "/b", "/c"))
        topic = f'slug = "wood"\nname = "Wood"\nseeds = ["{seed}"]\n[keywords]\ncore = ["urban wood"]'
        (data_folder / "topic.toml").write_text(topic)
        with running(release, data_folder, "shell", "-v0", "-c", IN_THE_RELEASE % site.port) as old:
            wait_until(old, has_hung.is_set)
        held = ask("SELECT address FROM crawler_url WHERE state = 'fetching' AND lease <> 0")
        assert ask("SELECT COUNT(*) FROM crawler_slot WHERE lease <> 0") == 1
        assert ask("SELECT `function` FROM crawler_job") == "crawler.curating.importing.load_resources"
        queued = list(OrmQ.objects.filter(key="tasks").values_list("pk", flat=True))

        paths = ["/", "/a", "/b", "/c", "/a-more", "/b-more", "/c-more"]
        with running(ROOT, data_folder, "start", "--port", str(free_port())) as new:
            assert new.stdout.readline().startswith(b"Site:")
            wait_until(new, lambda: Url.objects.filter(state="kept").count() == len(paths))
            wait_until(new, lambda: not OrmQ.objects.filter(pk__in=queued).exists())

        assert set(Resource.objects.values_list("url", flat=True)) == {site.url(path) for path in [*paths, "/late"]}
        assert Resource.objects.values_list("title", "status").get(url=seed) == ("Edited", "approved")
        assert Job.objects.get().state == Job.State.DONE
        assert list(Failure.objects.values_list("func", "result")) == []
        assert set(Success.objects.values_list("func", flat=True)) >= OLD_TASKS
        assert not Schedule.objects.exclude(func__startswith="crawler.tasks.").exists()
        asked = Counter(site.url(path) for path in pages(site) if path not in ("/", "/late"))
        assert {address for address, times in asked.items() if times > 1} == {held}


@pytest.mark.parametrize("kind", KINDS)
def test_the_release_cannot_crawl_in_an_upgraded_database(release, kind, empty):
    with empty(kind) as folder, Site() as site:
        add_seeds(topic := make_topic(), [site.serve("/", elsewhere("Home", "/wood"))])
        site.serve("/wood", article("Wood"))
        with running(release, folder, "crawl", "wood", "--workers", "1") as old:
            assert old.wait(PATIENCE_SECONDS) == 1
        assert (site.requests, Url.objects.get().state) == ([], Url.State.WAITING)
        crawl(topic)
        assert Resource.objects.get().title == "Wood"


def test_the_release_restores_the_backup_that_was_made_before_the_upgrade(release, data_folder, django_db_blocker):
    def records():
        return list(Resource.objects.order_by("pk").values_list("url", "title", "status"))

    stored = ROOT / "tests/released/1.0/knowledgebase.sqlite3.gz"
    (data_folder / SQLITE_FILE).write_bytes(gzip.decompress(stored.read_bytes()))
    with django_db_blocker.unblock():
        with database_at("", data_folder):
            before, backup = records(), back_up_before_upgrade()
        with new_database("sqlite", folder := data_folder / "gone-back"):
            with running(release, folder, "restore", backup) as old:
                assert old.wait(PATIENCE_SECONDS) == 0
            assert records() == before != []
