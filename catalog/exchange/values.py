"""Single values as files give them, made into what the catalogue stores. Each function may raise BadValue."""

import math
import re
from functools import lru_cache
from urllib.parse import unquote

from canon.places.countries import country_code
from canon.publications import doi_address
from canon.urls import BadUrl, typed_address
from catalog.exchange.cells import split
from catalog.exchange.rows import BadValue, quoted
from catalog.exchange.vocabulary import meaning
from catalog.moderation.edits import MAX_LINE_CHARS, MAX_LIST_ITEMS

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_DOI = re.compile(r"(?:(https?://)?(?:dx\.|www\.)?doi\.org/|doi:?\s*)?(10\.\d{4,9}/\S+)", re.IGNORECASE)


def prose(name: str, value: object, limit: int) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadValue(f"The {name} should be text, not {quoted(value)}.")
    text = str(value)
    if len(text) > limit:
        raise BadValue(f"The {name} is longer than {limit:,} characters.")
    return _UNSTORABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def line(name: str, value: object, limit: int = MAX_LINE_CHARS) -> str:
    return prose(name, value, limit).strip()


def items(name: str, value: object, limit: int = MAX_LINE_CHARS) -> list[str]:
    """A list, or one cell that holds several items."""
    return [item for given in listed(name, value) if (item := line(name, given, limit))]


def listed(name: str, value: object) -> list[object]:
    given = split(value) if isinstance(value, str) else [] if value is None else value
    if not isinstance(given, list):
        raise BadValue(f"Each {name} should be in a list, not given as {quoted(value)}.")
    if len(given) > MAX_LIST_ITEMS:
        raise BadValue(f"A row may give no more than {MAX_LIST_ITEMS:,} of any one thing, such as {name}s.")
    return given


def is_blank(text: str) -> bool:
    return not text.strip("-–—? ") or bool(meaning("blanks", text))


def number(name: str, value: object, least: int, most: int) -> float | None:
    text = line(name, value)
    if is_blank(text):
        return None
    try:
        found = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        found = math.nan
    if not least <= found <= most:
        raise BadValue(f"The {name} should be a number from {least} to {most}, not {quoted(text)}.")
    return found


def count(name: str, value: object) -> int:
    text = line(name, value)
    if is_blank(text):
        return 0
    if re.fullmatch(r"[1-9][0-9]{0,2}([,.'’\s][0-9]{3}){1,2}", text):
        return int(re.sub(r"\D", "", text))
    if whole := re.fullmatch(r"([0-9]{1,9})([.,]0+)?", text):
        return int(whole[1])
    raise BadValue(f"The {name} should be a whole number, not {quoted(text)}.")


def web_address(text: str) -> str:
    """A DOI stands for its address at doi.org."""
    if (found := _DOI.fullmatch(text)) and not found[1]:
        text = doi_address(found[2])
    try:
        return typed_address(text)
    except BadUrl as error:
        raise BadValue("".join(filter(str.isprintable, str(error)))) from None


def doi(text: str) -> str:
    """The DOI without "doi:" or the resolver's address."""
    if found := _DOI.fullmatch(text):
        return unquote(found[2]) if found[1] else found[2]
    return "" if is_blank(text) else text


def main_address(url: str, doi_given: str) -> str:
    if not is_blank(url):
        return web_address(url)
    if _DOI.fullmatch(doi_given.strip()):
        return web_address(doi(doi_given.strip()))
    raise BadValue("It has no address (url) and no DOI.")


@lru_cache(maxsize=200)
def language(text: str) -> str:
    """Reference managers write "English" or "eng" where the catalogue has "en"."""
    if len(text) <= 2 or not text.isalpha():
        return text
    import pycountry

    languages = pycountry.languages
    found = languages.get(alpha_3=text) or languages.get(bibliographic=text) or languages.get(name=text)
    return str(getattr(found, "alpha_2", text))


def country(text: str) -> str:
    if text and not re.fullmatch("[A-Za-z]{2}", text):
        raise BadValue(f"The country should be a code of two letters, such as NZ, not {quoted(text)}.")
    return text and (country_code(text) or text.upper())
