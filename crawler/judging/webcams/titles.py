"""A camera page's record. A title such as "Webcam" says nothing in a catalogue of webcams."""

import re
from dataclasses import replace

from canon.places.place import Place
from canon.publications import PublicationType
from canon.urls import site_of
from crawler.judging.webcams.patterns import found
from crawler.judging.webcams.references import label_of
from crawler.reading.document import Document
from crawler.reading.html.page import HtmlPage
from crawler.reading.site_profile import TITLE_SEPARATOR

MAX_NAME_CHARS = 80

_MASTHEAD = ".site-title,.site-name,#site-title,#site-name,.navbar-brand,.brand,header h1,#header h1,h1"
_WORD = re.compile(r"[^\W\d_]+")


def as_camera_page(document: Document, place: Place | None) -> Document:
    title = document.title
    if _is_vague(title):
        says_nothing = all(found("empty_title_word", word) for word in _WORD.findall(title))
        name = _name(document, place) or (site_of(document.url) if says_nothing and document.url else "")
        title = " – ".join(filter(None, (title, name)))
    return replace(document, title=title, type=PublicationType.WEBCAM)


def _is_vague(title: str) -> bool:
    """Such as "Webcam" or "Harbour cam", which any number of sites might have."""
    return all(found("empty_title_word", word) or found("common_view_word", word) for word in _WORD.findall(title))


def _name(document: Document, place: Place | None) -> str:
    """The site's name, or else the place's."""
    page = HtmlPage(document.html, document.url)
    window = TITLE_SEPARATOR.split(label_of(page.tree.title))[::2]
    mastheads = [label_of(element.text) for element in page.select(_MASTHEAD)[:3]]
    is_stated = place and place.confidence >= 0.5
    names = (*window, *page.site_names, *mastheads, document.publisher, place.name if place and is_stated else "")
    return next((name for name in names if len(name) <= MAX_NAME_CHARS and not _is_vague(name)), "")
