import os
import re
import shutil

import pytest

OUTSIDE = re.compile(r"^https?://(?!localhost[:/]|127\.)")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip the tests that are marked slow or drive a browser")


def pytest_collection_modifyitems(config, items):
    for item in items if config.getoption("--quick") else ():
        if item.get_closest_marker("slow") or {"page", "live_server"} <= set(item.fixturenames):
            item.add_marker(pytest.mark.skip("slow: `make test ARGS=tests` and CI run it"))


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path):
    """Each test has its own search index and files."""
    settings.KB_DATA_DIR = tmp_path / "data"
    settings.KB_DATA_DIR.mkdir()
    return settings.KB_DATA_DIR


@pytest.fixture
def topic(db):
    from tests.factories import make_topic

    return make_topic()


def unavailable(what):
    """Skip a test for want of something, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture
def page(live_server, monkeypatch):
    """A page in real Chromium, on the live server. A script error or a breach of the security policy fails the test."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        unavailable("Chromium on the PATH")
    # Playwright keeps an event loop running in this thread, which Django takes for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    faults = []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        page = browser.new_page(base_url=live_server.url)
        page.context.route(OUTSIDE, lambda route: route.abort())
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


@pytest.fixture
def run_tasks(db):
    """Call it to run what is queued for the "tasks" cluster, here and now, as a worker would."""
    from django.utils.module_loading import import_string
    from django_q.models import OrmQ

    def run():
        while queued := OrmQ.objects.filter(key="tasks").order_by("pk").first():
            task = queued.task
            queued.delete()
            import_string(task["func"])(*task["args"], **task["kwargs"])

    return run


@pytest.fixture
def curator(admin_client, run_tasks, topic):
    from tests.curator import Curator

    return Curator(admin_client, run_tasks, topic.slug)


@pytest.fixture(scope="session")
def migrated_folder(tmp_path_factory, django_db_blocker):
    from tests.databases import command, new_database

    with django_db_blocker.unblock(), new_database("sqlite", folder := tmp_path_factory.mktemp("migrated")):
        command("migrate")
    return folder


@pytest.fixture
def empty(migrated_folder, tmp_path_factory, django_db_blocker):
    """`with empty(kind) as folder:` works in another database, which has been migrated and never used."""
    from tests.databases import unused_database

    with django_db_blocker.unblock():
        yield lambda kind="sqlite": unused_database(kind, migrated_folder, tmp_path_factory.mktemp("database"))
