import pytest

from crawler.reading.document import Source
from crawler.reading.soft_errors import SoftError
from tests.crawling import prose

REQUEST = "We and our partners use cookies to measure audiences. You can withdraw your consent at any time."


def page(body):
    return f"<title>Notes</title><body><div><h1>Notes</h1><p>{prose(1)}</p>{body}</div>"


@pytest.mark.parametrize(
    ("body", "is_kept"),
    [
        ('<h2><button aria-expanded="false">Why?</button></h2><div hidden><p>Zebrano is dear.</p></div>', True),
        ('<div role="tabpanel" style="display: none"><p>Zebrano is dear.</p></div>', True),
        ('<ul><li><span class="content-h7">Bring zebrano on any weekday</span></li></ul>', True),
        ('<div role="dialog"><p>Subscribe to our letter on zebrano, which comes each week.</p></div>', False),
        (f'<div class="consent-bar"><p>{REQUEST} Zebrano Ltd.</p></div>', False),
    ],
)
def test_both_readings_keep_panels_and_lists_and_leave_out_dialogs(reader, read, body, is_kept):
    for document in (reader.skim(Source(page(body).encode())), read(page(body))):
        assert ("zebrano" in document.text.lower()) is is_kept


@pytest.mark.parametrize(
    "text", [REQUEST, "Wir und unsere Partner verwenden Cookies, um Ihnen personalisierte Werbung zu zeigen."]
)
def test_a_request_for_consent_is_no_resource_unless_it_comes_with_an_article(read_page, text):
    assert read_page(title="Mill News", text=f"<p>{text}</p>").not_a_resource == SoftError.CONSENT
    assert not read_page(text=f"<p>{prose(1)}</p><p>{text}</p>").not_a_resource


def test_a_wrong_charset_and_double_escapes_are_mended(read_page):
    document = read_page(title="Café &amp;amp; Bäume", content_type="text/html; charset=iso-8859-1")
    assert document.title == "Café & Bäume"


@pytest.mark.parametrize(
    "body", ['<embed src="b.pdf">', '<object data="b.pdf"></object>', '<iframe src="/js/viewer.html?file=%2Fb.pdf">']
)
def test_a_pdf_that_is_shown_in_a_page_is_linked(read, body):
    assert [link.url for link in read(page(body)).links] == ["https://example.org/b.pdf"]
