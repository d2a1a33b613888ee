"""The requests and replies of OAI-PMH 2.0, by which repositories and journals list their records."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, quote, urlencode

from lxml import etree

from crawler.fetching.errors import FetchError
from crawler.fetching.html_fragments import plain_line

MAX_REPLY_BYTES = 20_000_000
MAX_TAGS = 500_000  # in one reply, since each takes memory
MAX_TOKEN_CHARS = 4000
MAX_VALUES = 300  # in one record
HEAD_BYTES = 4096

_ARGUMENTS = ("verb", "metadataPrefix", "set", "from", "until", "resumptionToken", "identifier")
_ROOT = re.compile(rb"<(?:\w+:)?OAI-PMH[\s>]")
_CONTROL_CHARACTERS = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # pasted from PDFs, and illegal in XML
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}*"

DublinCore = Mapping[str, list[str]]
"""A record's values, by the names of their elements."""


class OaiError(FetchError):
    """The repository answered with one of the protocol's errors."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(f"The repository answered with the error {code}. {text}".strip())
        self.code = code


@dataclass(frozen=True, slots=True)
class OaiRecord:
    identifier: str
    is_deleted: bool
    values: DublinCore


@dataclass(frozen=True, slots=True)
class RecordBatch:
    """One reply's part of a list."""

    sent_at: datetime | None
    records: tuple[OaiRecord, ...]
    resumption_token: str  # empty at the end of the list


class OaiRequests:
    """The addresses to ask for. That of the repository may name a `set`, and a first and last date."""

    def __init__(self, url: str) -> None:
        self._base, _, query = url.partition("?")
        self._given = {name: value for name, value in parse_qsl(query) if name in ("set", "from", "until")}
        self._own = [(name, value) for name, value in parse_qsl(query) if name not in _ARGUMENTS]

    @property
    def has_set(self) -> bool:
        return "set" in self._given

    def identify(self) -> str:
        return self._address({"verb": "Identify"})

    def records(self, since: datetime | None = None, has_seconds: bool = False) -> str:
        """It overlaps the last harvest by one step of the repository's dates, for what changed during that step."""
        arguments = {"verb": "ListRecords", "metadataPrefix": "oai_dc", **self._given}
        # A list with a last date is asked for as it was given, since `from` may not be later than `until`.
        if since and "until" not in arguments:
            step, form = (timedelta(seconds=1), "%Y-%m-%dT%H:%M:%SZ") if has_seconds else (timedelta(1), "%Y-%m-%d")
            arguments["from"] = (since.astimezone(UTC) - step).strftime(form)
        return self._address(arguments)

    def more_records(self, token: str) -> str:
        """A token is an exclusive argument: the set and the dates must not be repeated."""
        return self._address({"verb": "ListRecords", "resumptionToken": token})

    def _address(self, arguments: Mapping[str, str]) -> str:
        return f"{self._base}?{urlencode([*self._own, *arguments.items()], quote_via=quote)}"


def is_oai_reply(body: bytes) -> bool:
    return bool(_ROOT.search(body, 0, HEAD_BYTES))


def has_seconds(identify_reply: bytes) -> bool:
    """Whether a repository's dates are finer than the days that all must support. Raises FetchError."""
    root = _parsed(identify_reply)
    _raise_errors(root)
    return _text(root, "{*}Identify/{*}granularity") == "YYYY-MM-DDThh:mm:ssZ"


def read_records(body: bytes) -> RecordBatch:
    """Raises FetchError. An empty list is an error in the protocol, but not here."""
    root = _parsed(body)
    if root.find("{*}error[@code='noRecordsMatch']") is not None:
        return RecordBatch(_sent_at(root), (), "")
    _raise_errors(root)
    if (listing := root.find("{*}ListRecords")) is None:
        raise FetchError("The repository's reply holds no list of records.")
    if len(token := _text(listing, "{*}resumptionToken")) > MAX_TOKEN_CHARS:
        raise FetchError(f"The repository's resumption token is longer than {MAX_TOKEN_CHARS:,} characters.")
    records = map(_record, listing.iterfind("{*}record"))
    return RecordBatch(_sent_at(root), tuple(record for record in records if record.identifier), token)


def _parsed(body: bytes) -> etree._Element:
    """Strictly, since a reply that was cut short would otherwise pass for the end of the list."""
    if not is_oai_reply(body):
        raise FetchError("Its reply is not that of an OAI-PMH repository.")
    if body.count(b"<") > MAX_TAGS:
        raise FetchError(f"The repository's reply has more than {MAX_TAGS:,} tags.")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(_CONTROL_CHARACTERS.sub(b" ", body).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise FetchError(f"The repository's reply is damaged at line {error.lineno}.", transient=True) from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise FetchError("The repository's reply has a DOCTYPE, which OAI-PMH does not use.")
    return root


def _raise_errors(root: etree._Element) -> None:
    if (error := root.find("{*}error")) is not None:
        raise OaiError(plain_line(error.get("code", ""))[:40], plain_line(error.text or "")[:200])


def _sent_at(root: etree._Element) -> datetime | None:
    with suppress(ValueError):
        sent_at = datetime.fromisoformat(_text(root, "{*}responseDate"))
        if 2000 < sent_at.year < 3000:
            return sent_at if sent_at.tzinfo else sent_at.replace(tzinfo=UTC)
    return None


def _record(record: etree._Element) -> OaiRecord:
    values: dict[str, list[str]] = {}
    for element in record.findall("{*}metadata//" + _DUBLIN_CORE)[:MAX_VALUES]:
        name, text = etree.QName(element).localname, "".join(map(str, element.itertext()))
        # An address is not HTML, in which "&copy=1" would be a sign.
        if value := text.strip() if text.lstrip().startswith("http") and len(text.split()) == 1 else plain_line(text):
            values.setdefault(name, []).append(value)
    is_deleted = record.find("{*}header[@status='deleted']") is not None
    return OaiRecord(_text(record, "{*}header/{*}identifier"), is_deleted, values)


def _text(element: etree._Element, path: str) -> str:
    return (element.findtext(path) or "").strip()
