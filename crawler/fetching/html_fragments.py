"""Titles and summaries as feeds and services give them, which is often as fragments of HTML."""

import html
import re

MAX_SNIPPET_CHARS = 20_000

# Only the tags that dress text, so that a title about "<table>" or "x<y" keeps its words.
_INLINE_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|su[bp]|scp?|small|cite|code|italic|mml:\w+)(?:\s[^<>]*)?>", re.I
)
_BREAK = re.compile(r"</?(?:jats:)?(?:p|br|div)(?:\s[^<>]*|/)?>|[\x00-\x1f\x7f-\x9f\ud800-\udfff]", re.I)
_ENDLESS_NUMBER = re.compile(r"&#\d{10,}")


def plain_line(snippet: str) -> str:
    """The snippet as one line of text that any database can store."""
    # Python refuses to read a number of thousands of digits, and `unescape` would pass its error on.
    text = html.unescape(_ENDLESS_NUMBER.sub("", snippet[:MAX_SNIPPET_CHARS]))
    return " ".join(_BREAK.sub(" ", _INLINE_TAG.sub("", text)).split())
