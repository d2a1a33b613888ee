import json

import pytest

from crawler.reading.document import ServiceUnavailable, Source, Unreadable
from crawler.reading.reader import Reader
from tests.files import PROSE
from tests.web import Site, closed_port_url

UNKNOWN = Source(b"\xffWPC" + bytes(100), filename="ash.wpd")
VERSIONS = [
    ("X-TIKA:content", "X-TIKA:EXCEPTION:container_exception"),
    ("tk:content", "tk:exception:container-exception"),
]


def ask(reply, status=200, source=UNKNOWN):
    with Site() as tika, Reader(tika_url=tika.url()) as reader:
        body = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
        tika.serve("/rmeta/text", body, status, content_type="application/json")
        return reader.skim(source), tika.requests


@pytest.mark.parametrize(("text", "failure"), VERSIONS)
def test_tika_reads_what_we_cannot(text, failure):
    container = {text: PROSE, "dc:title": "Café timber", "dc:creator": ["Ann Example", "Ben Sample"]}
    document, [request] = ask([container, {text: "An attachment.", "dc:title": "Inner"}])
    assert (request.method, request.body) == ("PUT", UNKNOWN.body)
    assert (document.title, document.authors) == ("Café timber", ("Ann Example", "Ben Sample"))
    assert document.text == f"{PROSE}\nAn attachment."


def test_a_proxy_in_the_environment_is_not_used(monkeypatch):
    monkeypatch.setenv("http_proxy", closed_port_url())
    monkeypatch.setenv("no_proxy", "")
    assert ask([{"X-TIKA:content": PROSE}])[0].text == PROSE


@pytest.mark.parametrize(("text", "failure"), VERSIONS)
def test_a_failure_can_come_with_status_200(text, failure):
    with pytest.raises(Unreadable, match="Tika failed on the file"):
        ask([{failure: "TikaException"}])
    with pytest.raises(Unreadable, match="encrypted"):
        ask([{failure: "org.apache.tika.exception.EncryptedDocumentException"}])
    assert ask([{text: PROSE, failure: "TikaException"}])[0].notes == ("Tika could read only a part of the file.",)


@pytest.mark.parametrize(
    ("status", "reply", "reason", "may_pass"),
    [
        (200, "<html>", "could not be understood", False),
        (200, [{}], "no text", False),
        (400, {"status": "unknown handler"}, "status 400", False),
        (413, "Too large", "too large for Tika", False),
        (415, "", "does not know the format", False),
        (422, "", "encrypted or damaged", False),
        (429, {"status": "saturated"}, "busy", True),
        (500, "Exception", "failed on the file", False),
        (503, "Unavailable", "unavailable", True),
        (503, {"status": "TIMEOUT"}, "out of time or memory", False),
    ],
)
def test_each_refusal_gets_its_reason(status, reply, reason, may_pass):
    with pytest.raises(Unreadable, match=reason) as refusal:
        ask(reply, status)
    assert isinstance(refusal.value, ServiceUnavailable) == may_pass


def test_a_server_that_is_down_is_named():
    with Reader(tika_url=closed_port_url()) as reader, pytest.raises(ServiceUnavailable, match="did not answer"):
        reader.skim(UNKNOWN)


def test_tika_is_not_asked_about_what_we_can_read():
    assert ask([], source=Source(PROSE.encode()))[1] == []


def test_a_file_that_is_too_slow_for_tika_is_not_worth_sending_again(monkeypatch):
    monkeypatch.setattr("crawler.reading.services.tika.TIKA_SECONDS", 0.05)
    with Site() as tika, Reader(tika_url=tika.url()) as reader:
        tika.handle("/rmeta/text", lambda _: tika.pause(5) or [])
        with pytest.raises(Unreadable, match="took more") as refusal:
            reader.skim(UNKNOWN)
    assert not isinstance(refusal.value, ServiceUnavailable)
