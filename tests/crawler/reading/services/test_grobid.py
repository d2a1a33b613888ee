import pytest

from crawler.reading.document import Document, Source
from crawler.reading.reader import Reader
from crawler.reading.services import grobid
from tests.files import PROSE
from tests.web import Response, Site, closed_port_url

OURS = Document("", "pdf", "Our title", PROSE, publisher="Our publisher")
TEI = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>
<fileDesc><titleStmt><title>Their title</title></titleStmt>
<sourceDesc><biblStruct><analytic><author><persName><forename>Ann</forename><forename>B</forename>
<surname>Example</surname></persName></author></analytic><monogr><imprint><date type="published" when="2021-08"/>
</imprint></monogr><idno type="DOI">10.1234/AB.5</idno></biblStruct></sourceDesc></fileDesc><profileDesc><textClass>
<keywords><term>ash</term><term>kiln</term></keywords></textClass><abstract><p>{PROSE}</p></abstract></profileDesc>
</teiHeader></TEI>"""


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(grobid, "BUSY_WAIT_SECONDS", 0)


def study(*replies):
    with Site() as site, Reader(grobid_url=site.url()) as reader:
        site.handle("/api/processHeaderDocument", lambda _: replies[min(len(site.requests), len(replies)) - 1])
        return reader.study(Source(b"%PDF-1.4"), OURS), site.requests


def test_grobids_header_wins_and_ours_fills_its_gaps():
    paper, [request] = study(Response(TEI))
    assert (paper.title, paper.authors, paper.published) == ("Their title", ("Ann B Example",), "2021-08")
    assert (paper.abstract, paper.doi, paper.author_keywords) == (PROSE, "10.1234/ab.5", ("ash", "kiln"))
    assert (paper.publisher, paper.notes) == ("Our publisher", ())
    assert request.headers["Accept"] == "application/xml"
    assert b'name="consolidateHeader"\r\n\r\n0' in request.body


def test_a_busy_server_is_asked_once_more():
    assert study(Response(status=503), Response(TEI))[0].title == "Their title"


@pytest.mark.parametrize(
    ("status", "body", "trouble"),
    [
        (200, "@misc{-1, title={Ash}}", "sent a reply that could not be understood"),
        (204, "", "found nothing"),
        (400, "", "answered with status 400"),
        (500, "[BAD_INPUT_DATA]", "could not open the file"),
        (500, "[NO_BLOCKS]", "found no text in the file"),
        (500, "[TIMEOUT]", "ran out of time on the file"),
        (503, "", "was busy"),
    ],
)
def test_on_any_failure_our_reading_stands_with_a_note(status, body, trouble):
    paper, _ = study(Response(body, status))
    assert (paper.title, paper.notes) == ("Our title", (f"GROBID {trouble}, so the details were read without it.",))


def test_a_server_that_is_down_gets_a_note_too():
    with Reader(grobid_url=closed_port_url()) as reader:
        assert "GROBID did not answer" in reader.study(Source(b"%PDF-1.4"), OURS).notes[0]
