from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from crawler.models import Crawl, Recipient, Site
from crawler.services import mail
from tests.factories import make_resource
from tests.watching import make_url, submit
from tests.web import closed_port_url


@pytest.fixture(autouse=True)
def mail_server(settings):
    settings.KB_EMAIL_URL, settings.KB_SITE_URL = "smtp://127.0.0.1", "https://wood.example.org"


def ago(**time):
    return timezone.now() - timedelta(**time)


def abandoned_crawl(topic):
    topic.recipients.create(email="host@example.org", weekly=False)
    make_url(topic, "https://a.invalid/")
    Crawl.objects.update(running=True, started_at=ago(days=9), last_page_at=ago(hours=1))


def look_twice():
    """As the schedule does, some twenty minutes apart."""
    mail.send_due()
    Crawl.objects.update(idle_since=F("idle_since") - timedelta(minutes=20))
    mail.send_due()


def test_the_weekly_mail_tells_of_finds_broken_links_and_health_once_a_week(topic, mailoutbox):
    topic.recipients.create(email="curator@example.org")
    topic.recipients.create(email="host@example.org", weekly=False)
    make_resource(topic, "Ash & elm")
    make_resource(topic, "Old news", found_at=ago(days=8))
    make_resource(topic, "Lost report", status="approved", health="dead", found_at=ago(days=80))
    assert [mail.send_due().messages for _ in range(2)] == [1, 0]
    [message] = mailoutbox
    assert (message.to, message.subject) == (["curator@example.org"], "Wood: 1 new this week")
    for words in ("Ash & elm", "BROKEN LINKS: 1", "Lost report", "not been started", "https://wood.example.org/admin/"):
        assert words in message.body
    assert "Old news" not in message.body
    Recipient.objects.update(last_week=F("last_week") - 7)
    assert mail.send_due().messages == 1


def test_a_machine_that_another_overtakes_sends_nothing(topic, mailoutbox, monkeypatch):
    topic.recipients.create(email="curator@example.org")

    def write_slowly(topic):
        monkeypatch.undo()
        mail.send_due()
        return mail.weekly_letter(topic)

    monkeypatch.setattr(mail, "weekly_letter", write_slowly)
    assert (mail.send_due().messages, len(mailoutbox)) == (0, 1)


def test_nothing_is_sent_until_a_server_is_set(topic, settings, mailoutbox):
    settings.KB_EMAIL_URL = ""
    topic.recipients.create(email="curator@example.org")
    mail.send_due()
    assert not mailoutbox


def test_what_a_dead_server_did_not_take_is_sent_later(topic, settings):
    topic.recipients.create(email="curator@example.org")
    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", urlsplit(closed_port_url()).port
    assert mail.send_due() == (0, 1)
    settings.EMAIL_BACKEND = working
    assert mail.send_due() == (1, 0)


def test_each_stall_is_told_once_and_never_at_first_sight(topic, mailoutbox):
    abandoned_crawl(topic)
    assert mail.send_due().messages == 0
    look_twice()
    look_twice()
    assert [message.subject for message in mailoutbox] == ["Wood: crawling has stalled"]
    assert "The crawler has never run" in mailoutbox[0].body
    Crawl.objects.update(pages=5, last_page_at=ago(minutes=30))
    assert mail.send_due().messages == 0
    look_twice()
    assert len(mailoutbox) == 2


@pytest.mark.parametrize("change", [{"running": False}, {"last_page_at": timezone.now() + timedelta(days=1)}])
def test_a_crawl_that_is_paused_or_fetching_has_not_stalled(topic, mailoutbox, change):
    abandoned_crawl(topic)
    Crawl.objects.update(**change)
    look_twice()
    assert not mailoutbox


def test_days_without_an_answer_from_any_site_are_a_stall(topic, mailoutbox):
    abandoned_crawl(topic)
    Site.objects.update(failures=9, problem="It cannot be reached.", due_at=timezone.now().timestamp() + 3600)
    look_twice()
    assert not mailoutbox
    Crawl.objects.update(last_page_at=ago(days=3))
    look_twice()
    assert "No site answers" in mailoutbox[0].body


def test_a_curator_chooses_who_gets_mail(admin_client, topic, mailoutbox):
    add = reverse("curate:add_recipient", args=["wood"])
    assert "is not an e-mail address" in submit(admin_client, add, {"email": "nobody"}).text
    submit(admin_client, add, {"email": "Ann@example.org", "weekly": "on"})
    submit(admin_client, add, {"email": "ann@example.org", "stalls": "on"})
    assert list(topic.recipients.values_list("email", "weekly", "stalls")) == [("ann@example.org", False, True)]
    own = reverse("curate:recipient", args=["wood", topic.recipients.get().pk])
    submit(admin_client, own, {"send": ""})
    assert [message.to for message in mailoutbox] == [["ann@example.org"]]
    submit(admin_client, own, {})
    assert not topic.recipients.exists()
