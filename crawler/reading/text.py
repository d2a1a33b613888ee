"""Small operations on text that every format needs."""

import re

from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from crawler.reading.document import Source

_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)


def decoded(source: Source, *, is_html: bool = False) -> str:
    return bytes_to_str(source.body, detect_encoding(source.body, from_html_meta=is_html) or "utf-8")


def one_line(text: str) -> str:
    return " ".join(text.split())


def paragraphs(text: str) -> str:
    """The text with one line for each paragraph, and no blank ones."""
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))
