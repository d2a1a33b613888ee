"""Finds the address inside a mail scanner's or a click tracker's link."""

import re
import string
from base64 import urlsafe_b64decode
from pathlib import Path
from urllib.parse import unquote

from canon.data_files import read_table

_TABLE = read_table(Path(__file__).parent / "data" / "wrappers.toml")
_HOSTS = [(re.compile(pattern), names) for pattern, names in _TABLE["hosts"].items()]
_MENTIONS_ADDRESS = re.compile(r"(?:=|/__)https?(?::|[%-]3A)", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_EMAIL = re.compile(r"\w@[\w-]+\.[a-z]{2}", re.IGNORECASE)
_PROOFPOINT_3 = re.compile(r"https://urldefense\.(?:proofpoint\.com|com|us)/v3/__(https?:.+?)__;([\w-]*)")
_PROOFPOINT_GAP = re.compile(r"\*(?:\*([\w-]))?", re.ASCII)
_PROOFPOINT_RUNS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"  # for 2, 3, … characters


def wrapped_in(url: str) -> str | None:
    """The link that a normalised address wraps, if it is a wrapper."""
    if not _MENTIONS_ADDRESS.search(url):
        return None
    if found := _PROOFPOINT_3.match(url):
        return _with_gaps_filled(found[1], found[2])
    page, _, query = url.partition("#")[0].partition("://")[2].partition("?")
    if page.startswith("urldefense.") and "/v2/" in page:
        query = query.replace("-", "%").replace("_", "/")
    values = {name: unquote(value) for name, _, value in (pair.partition("=") for pair in query.split("&"))}
    links = {name: value for name, value in values.items() if _WEB_ADDRESS.match(value)}
    names = [name for pattern, listed in _HOSTS if pattern.match(page) for name in listed]
    names += [shape[0] for shape in _TABLE["shapes"].values() if values.keys() >= set(shape)]
    # A wrapper that is not listed gives itself away by holding someone's e-mail address beside the link.
    if len(links) == 1 and any(_EMAIL.search(value) for name, value in values.items() if name not in links):
        names += links
    return next((links[name] for name in names if name in links), None)


def _with_gaps_filled(link: str, encoded: str) -> str | None:
    """Proofpoint puts stars in place of some characters, and lists those at the end in base 64."""
    try:
        characters = iter(urlsafe_b64decode(encoded + "==").decode())
    except ValueError:
        return None

    def fill(gap: re.Match[str]) -> str:
        return "".join(next(characters, "") for _ in range(_PROOFPOINT_RUNS.index(gap[1]) + 2 if gap[1] else 1))

    return _PROOFPOINT_GAP.sub(fill, link)
