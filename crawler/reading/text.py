"""Small operations on text that every format needs."""

import re
import unicodedata

import ftfy
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

from crawler.reading.document import Source
from crawler.reading.limits import MAX_TEXT_CHARS

_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ud800-\uf8ff\ufeff\ufffe\uffff]")
# Two bytes of one UTF-8 character, read as Latin-1 or Windows-1252. ftfy is slow, so it sees only text that has some.
_GARBLED = re.compile("[Â-ô][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]|Ã ")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.!?。！？।؟][\"'”’»)\]]{0,2}$")
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\u0e00-\u0e7f]{1,2}|[^\s\u3040-\u30ff\u4e00-\u9fff\u0e00-\u0e7f]+")


def decoded(source: Source, *, is_html: bool = False) -> str:
    sent = _CHARSET.search(source.content_type)
    encoding = map_encoding_to_html5(sent[1], fallback_utf8=False) if sent else None
    text = bytes_to_str(source.body, encoding or detect_encoding(source.body, from_html_meta=is_html) or "utf-8")
    return _mended(text)  # now, since extractors drop the control characters that it would need


def one_line(text: str) -> str:
    """The text with single spaces, a wrong charset mended, and no control characters, which databases refuse."""
    text = _mended(text)
    if text.isprintable():  # which is much quicker to ask than to mend
        return (" ".join(text.split()) if "  " in text else text.strip()).replace("\xad", "")
    return " ".join(_INVISIBLE.sub("", text).split())


def unescaped(text: str) -> str:
    """A title or description less the escapes, such as "&amp;", that are left when it was escaped twice."""
    return one_line(ftfy.fix_text(text, unescape_html=True, uncurl_quotes=False)) if "&" in text else text


def paragraphs(text: str) -> str:
    """The text with one line for each paragraph, and no blank ones."""
    lines = filter(None, map(one_line, text[:MAX_TEXT_CHARS].splitlines()))
    return unicodedata.normalize("NFC", "\n".join(lines))


def squeezed(text: str) -> str:
    """The letters and digits alone, for comparing texts however they are spaced and punctuated."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())


def shortened(text: str, most_chars: int) -> str:
    return text if len(text) <= most_chars else text[: most_chars - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-3:])) and not text.endswith(("...", ". ."))


def word_count(text: str) -> int:
    """Scripts that are written without spaces count a word for every two characters."""
    return len(text.split()) if text.isascii() else len(_WORD.findall(text))


def _mended(text: str) -> str:
    return ftfy.fix_encoding(text) if not text.isascii() and _GARBLED.search(text) else text
