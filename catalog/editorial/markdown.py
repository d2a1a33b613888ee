"""A curator's Markdown as HTML that can carry no script, style or image."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import unescape
from threading import Lock
from typing import Any

from django.utils.html import escape, linebreaks, strip_tags
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from catalog.models.editorial import MAX_PAGE_CHARS

HELP = "You can write **bold**, *italics*, [a link](https://example.org), “# A heading” and lists that begin with “- ”."

_HEADING = re.compile(r"<h[1-6]>.*?</h[1-6]>", re.DOTALL)
_SCHEME = re.compile(r"([^:/?#]*):")


class _SafeMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        scheme = _SCHEME.match(url)
        return not scheme or scheme[1].lower() in ("http", "https", "mailto", "tel")


def _image_as_words(renderer: Any, tokens: Sequence[Token], index: int, *_: object) -> str:
    return escape(tokens[index].content)


_parser = _SafeMarkdown("commonmark", {"html": False, "linkify": True, "breaks": True}).enable("linkify")
# Indented prose is not meant as code, and a reference could repeat one long address thousands of times.
_parser.disable(["code", "reference"])
_parser.add_render_rule("image", _image_as_words)
_parsing = Lock()  # linkify keeps its last match in the parser


@lru_cache(maxsize=1024)
def to_html(text: str, top_heading: int = 2) -> SafeString:
    """The largest heading gets the level `top_heading`. A text that is longer than any form allows stays plain."""
    if len(text) > MAX_PAGE_CHARS:
        return SafeString(linebreaks(text, autoescape=True))
    with _parsing:
        tokens = _parser.parse(text)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    levels = sorted({token.tag for token in headings})
    for token in headings:
        token.tag = f"h{min(top_heading + levels.index(token.tag), 6)}"
    return SafeString(_parser.renderer.render(tokens, _parser.options, {}))


def to_text(text: str) -> str:
    """Its words on one line, for a summary. Headings are left out, since they would run into the sentences."""
    html = to_html(text)
    return " ".join(unescape(strip_tags(_HEADING.sub("", html).strip() or html)).split())
