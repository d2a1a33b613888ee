import pytest

from crawler.reading.document import Source
from crawler.reading.reader import Reader
from tests.files import PROSE


@pytest.fixture(scope="session")
def reader():
    with Reader() as reader:
        yield reader


@pytest.fixture
def read(reader):
    """Skims and studies, as the crawler does with a file that is on topic."""

    def read(body, url="https://example.org/a", **known):
        source = Source(body.encode() if isinstance(body, str) else body, url, **known)
        return reader.study(source, reader.skim(source))

    return read


@pytest.fixture
def read_page(read):
    def read_page(top="", head="", title="Drying ash boards", text=f"<p>{PROSE}</p>", language="en", **known):
        article = f"<main><h1>{title}</h1>{top}{text}</main>"
        return read(f'<html lang="{language}"><head><title>{title}</title>{head}</head><body>{article}</body>', **known)

    return read_page
