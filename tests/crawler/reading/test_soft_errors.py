import pytest

from crawler.reading.soft_errors import SoftError
from tests.files import PROSE


@pytest.mark.parametrize(
    ("title", "text", "kind"),
    [
        ("Page not found", "Try the search box.", SoftError.NOT_FOUND),
        ("Mill News", "Sorry, the page you asked for could not be found.", SoftError.NOT_FOUND),
        ("Just a moment...", "Enable JavaScript and cookies to continue", SoftError.CHALLENGE),
        ("Drying ash", "You must be logged in to view this page.", SoftError.LOGIN),
        ("Mill News", "Error establishing a database connection", SoftError.ERROR),
        ("example.org", "This domain is for sale.", SoftError.PARKED),
    ],
)
def test_what_stands_in_for_a_page_is_no_resource(read_page, title, text, kind):
    assert read_page(title=title, text=f"<p>{text}</p>").not_a_resource == kind


def test_an_article_about_errors_is_a_resource(read_page):
    assert not read_page(title="404: what it means", text=f"<p>Page not found. {PROSE * 3}</p>").not_a_resource
