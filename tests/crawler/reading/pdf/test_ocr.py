import pytest

from canon.url_causes import UrlCause
from crawler.reading.document import Source, Unreadable
from crawler.reading.pdf import ocr
from crawler.reading.pdf.read import read_scan
from crawler.reading.reader import Reader
from tests.files import PROSE, Text
from tests.scans import scanned
from tests.web import Site

pytestmark = pytest.mark.slow

TITLE = "Street Trees as Timber"
COVER = [Text(TITLE, 28, top=200), Text("Ann Reed and Tom Lind", 14, top=300), Text("March 1974", 12, top=700)]


def scan(*pages):
    return Source(scanned(*pages))


def test_a_scan_is_read_like_any_other_pdf(with_tesseract):
    with Reader(ocr=True) as reader:
        report = reader.skim(scan(COVER, [Text(PROSE, 12)]))
    assert (report.title, report.authors, report.published) == (TITLE, ("Ann Reed", "Tom Lind"), "1974-03")
    assert PROSE in report.text


def test_only_the_first_pages_and_the_last_are_read(with_tesseract, monkeypatch):
    monkeypatch.setattr(ocr, "MAX_OCR_PAGES", 2)
    report = read_scan(scan(COVER, [Text("Middle page", 14)], [Text("Last page", 14)]))
    assert ("Middle" in report.text, "Last" in report.text) == (False, True)
    assert report.notes == ("2 of its 3 pages were read by OCR, which makes mistakes.",)


def test_ocr_stops_when_its_time_is_up(with_tesseract, monkeypatch):
    monkeypatch.setattr(ocr, "OCR_SECONDS", 0)
    with pytest.raises(Unreadable, match="OCR found none"):
        read_scan(scan(COVER))


def test_a_crawl_leaves_a_scan_for_later_even_if_tika_fails():
    with Site() as tika, Reader(tika_url=tika.url()) as reader:
        tika.serve("/rmeta/text", "", 500)
        with pytest.raises(Unreadable) as refusal:
            reader.skim(scan(COVER))
    assert refusal.value.cause is UrlCause.NO_TEXT


def test_without_tesseract_the_message_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with Reader(ocr=True) as reader, pytest.raises(Unreadable, match="apt install tesseract-ocr"):
        reader.skim(scan(COVER))


def test_the_texts_own_language_is_used_if_it_is_installed():
    german = "Die Bäume der Stadt werden gefällt, und das Holz wird in einem kleinen Sägewerk zu Brettern geschnitten."
    assert ocr.languages_for(german, ["eng", "ces", "dan", "deu"]) == ["deu"]
    assert ocr.languages_for(german, ["eng", "fra"]) == ["eng", "fra"]
