"""Has an Apache Tika server read what we cannot. Versions 2 to 4 are understood."""

import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from requests import ReadTimeout, RequestException

from canon.proxy import service_proxies
from crawler.reading.bibliography import keywords_in, tidy_abstract
from crawler.reading.dates import date_of
from crawler.reading.document import Document, ServiceUnavailable, Source, Unreadable
from crawler.reading.front_lines import described
from crawler.reading.limits import CONNECT_SECONDS, TIKA_SECONDS
from crawler.reading.names import credited
from crawler.reading.text import one_line, paragraphs
from crawler.reading.titles import as_heading, file_name, real_title

_TEXT_KEYS = ("X-TIKA:content", "tk:content")
_FAILURE_KEYS = ("X-TIKA:EXCEPTION:container_exception", "tk:exception:container-exception")
_MAX_FORMAT_CHARS = 10
_REFUSALS = {
    413: "The file is too large for Tika.",
    415: "Tika does not know the format either.",
    422: "Tika found the file encrypted or damaged.",
    500: "Tika failed on the file.",
}
PARTLY_READ = "Tika could read only a part of the file."


def read_with_tika(source: Source, url: str) -> Document:
    parts = _parts(source.body, url)
    container = parts[0]
    text = paragraphs("\n".join(value for part in parts for value in _values(part, *_TEXT_KEYS)))
    failure = " ".join(_values(container, *_FAILURE_KEYS))
    if not text and "EncryptedDocument" in failure:
        raise Unreadable("Tika found the file encrypted.")
    if not text:
        raise Unreadable(_REFUSALS[500] if failure else "Tika found no text in it.")

    def first(*keys: str) -> str:
        return one_line(next(iter(_values(container, *keys)), ""))

    suffix = PurePosixPath(file_name(source)).suffix[1:].lower()
    stated = Document(
        url=source.url,
        format=suffix if suffix.isalnum() and len(suffix) <= _MAX_FORMAT_CHARS else "other",
        title=real_title(first("dc:title")) or as_heading(text.partition("\n")[0]),
        text=text,
        authors=credited(_values(container, "dc:creator")),
        published=date_of(first("dcterms:created", "dcterms:modified")),
        abstract=tidy_abstract(first("dc:description")),
        author_keywords=keywords_in(_values(container, "dc:subject")),
        publisher=first("dc:publisher"),
        language=first("dc:language"),
        notes=(PARTLY_READ,) if failure else (),
        service_trouble=PARTLY_READ if failure else "",
    )
    return described(stated, source)


def _parts(body: bytes, url: str) -> list[dict[str, Any]]:
    """An object for the file, and then one for each file inside it."""
    options = {"timeout": (CONNECT_SECONDS, TIKA_SECONDS), "verify": True, "proxies": service_proxies(url)}
    try:
        status, reply = _client()(body, url.rstrip("/"), requestOptions=options, raw_response=True)
    except ReadTimeout as error:  # it has the file, and would be as slow the next time
        raise Unreadable(f"Tika took more than {TIKA_SECONDS:g} seconds over the file.") from error
    except RequestException as error:
        raise ServiceUnavailable("The Tika server did not answer.") from error
    if status == 429 or (status == 503 and not reply.startswith("{")):
        raise ServiceUnavailable("The Tika server is busy or unavailable.")
    if status == 503:
        raise Unreadable("Tika ran out of time or memory on the file.")
    if status != 200:
        raise Unreadable(_REFUSALS.get(status, f"The Tika server answered with status {status}."))
    try:
        parts = json.loads(reply)
    except ValueError:
        parts = None
    if not isinstance(parts, list) or not parts or not all(isinstance(part, dict) for part in parts):
        raise Unreadable("The Tika server's reply could not be understood.")
    return parts


def _values(part: dict[str, Any], *keys: str) -> list[str]:
    found: object = next((part[key] for key in keys if part.get(key)), [])
    return [str(value) for value in (found if isinstance(found, list) else [found])]


@cache
def _client() -> Callable[..., tuple[int, str]]:
    # Without these, the client would download and start a server of its own, and keep a log in the temporary folder.
    os.environ.update(TIKA_CLIENT_ONLY="1", TIKA_LOG_FILE="")
    from tika.parser import from_buffer

    client: Callable[..., tuple[int, str]] = from_buffer
    return client
