"""Reducing text to the words that keywords are matched against.

Every page passes through here, so each step is one call into C: nothing loops over words in Python.
"""

import codecs
import re
import string
import unicodedata
from collections.abc import Container
from itertools import chain, repeat

STOP = "."  # stands for any punctuation that ends a phrase
_SIGNS = ".+#&"  # each is a word of its own, so that "C++" is not "C"
_ASCII = {chr(code): STOP for code in range(128)} | {
    **{char: char for char in string.ascii_letters + string.digits + _SIGNS + "-'"},
    **dict.fromkeys(string.whitespace + '_/"*`', " "),
}
_ASCII_TABLE = "".join(_ASCII.values()).encode() + bytes(range(128, 256))
_SPACED_SIGNS = [(sign.encode(), f" {sign} ".encode()) for sign in _SIGNS]
_SPECIAL = {
    **dict(zip("øØłŁđĐðÐħĦı", "oOlLdDdDhHi", strict=True)),
    "æ": "ae",
    "Æ": "AE",
    "œ": "oe",
    "Œ": "OE",
    "\N{MINUS SIGN}": "-",
    "\N{ZERO WIDTH SPACE}": "",
    **dict.fromkeys("’ʼ´", "'"),
    **dict.fromkeys("‘“”„«»®™©¹²³⁰⁴⁵⁶⁷⁸⁹", " "),
    **dict.fromkeys("—―", STOP),
}
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe0f]")
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no spaces between words, and Korean none before
# particles. Each of their characters counts as a word.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff]")
_UP_TO_ASCII_LETTER = re.compile("[^a-zA-Z]+")
_GAP = re.compile(b"   *")  # a literal start is searched for faster than " {2,}"
_POSSESSIVE = re.compile(rb"'(?<=[^ ]')[sS](?![0-9A-Za-z\x80-\xff])")


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate` that fills itself. Case is kept, but folding it will not change a length."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        parts = char if char in _SPECIAL or "가" <= char <= "힣" else unicodedata.normalize("NFKD", char)
        plain = self[code] = "".join(map(self._plain, parts))
        return plain

    @staticmethod
    def _plain(char: str) -> str:
        if (known := _ASCII.get(char, _SPECIAL.get(char))) is not None:
            return known
        category = unicodedata.category(char)
        if category == "Cf" or _ACCENT.match(char):
            return ""
        if category[0] not in "LMN":
            return "-" if category == "Pd" else " " if category[0] == "Z" else STOP
        if _UNSPACED.match(char):
            return f" {char} "
        return char if len(char.casefold()) == 1 else char.casefold()


_PLAIN = _PlainCharacters()


def _plain_run(error: UnicodeError) -> tuple[bytes, int]:
    """The ASCII encoder skips to the next other character three times as fast as a pattern does, and then asks this."""
    assert isinstance(error, UnicodeEncodeError)
    run = next(_UP_TO_ASCII_LETTER.finditer(error.object, error.start))
    return run[0].translate(_PLAIN).encode(), run.end()


codecs.register_error(__name__, _plain_run)


def spaced(text: str, compounds: Container[bytes] = ()) -> str:
    """The words of a text, in their own case but without accents, with one space before and after each.

    A hyphen parts two words, unless together they make one of `compounds`, which are in lower case and UTF-8.
    """
    plain = _plain(text).replace(b". ", b".")  # the space is put back below, and a double one is dear to mend
    for sign, apart in _SPACED_SIGNS:
        plain = plain.replace(sign, apart)
    if b"-" in plain:
        plain = _without_hyphens(plain, compounds)
    return _GAP.sub(b" ", b" " + plain + b" ").decode()


def origins(text: str) -> list[int]:
    """For each character of `spaced(text)` that is not a space, its position in the text."""
    widths = map(len, map(_PLAIN.__getitem__, map(ord, text)))
    positions = chain.from_iterable(map(repeat, range(len(text)), widths))
    return [position for position, char in zip(positions, _plain(text).decode(), strict=True) if char not in " -"]


def _plain(text: str) -> bytes:
    plain = text.encode("ascii", errors=__name__).translate(_ASCII_TABLE)
    return _POSSESSIVE.sub(b"  ", plain).replace(b"'", b"-") if b"'" in plain else plain


def _without_hyphens(plain: bytes, compounds: Container[bytes]) -> bytes:
    """Mend "saw-mill", and "for- estry" as the end of a line leaves it, but part "urban-forest"."""
    first, *rest = plain.split(b"-")
    pieces = [first]
    for piece in rest:
        before, after = pieces[-1].rpartition(b" ")[2], piece.lstrip()
        joins = before and after and (before + after.partition(b" ")[0]).lower() in compounds
        pieces.append(after if joins else b" " + piece)
    return b"".join(pieces)
