"""Replies kept in standard WARC files, so that they can be read and judged again with no network."""

import gzip
import os
import secrets
import threading
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from http.client import responses
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import Any

from urllib3 import HTTPHeaderDict, HTTPResponse
from urllib3.exceptions import HTTPError
from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordbuilder import RecordBuilder
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParserException
from warcio.warcwriter import WARCWriter

from canon.urls import address
from crawler.fetching.client import MAX_BODY_BYTES
from crawler.fetching.response import ROBOTS_TOKEN, Response, escaped_header

MAX_FILE_BYTES = 100_000_000
# Space is freed a file at a time, so each must be a small share of the whole.
MIN_FILES_IN_CAP = 10
# A writer makes room after each such share of a file, so a file's worth of room serves this many writers at once.
MAX_WRITERS = 20
GZIP_LEVEL = 4

_PREFIX, _SUFFIX = "knowledgebase-", ".warc.gz"
_STABLE_URL = "Knowledgebase-Stable-URI"  # a field of our own, which other readers of WARC ignore
_FULL = "full"  # a file that holds the cap at which the oldest files last had to go
# These describe the body as it travelled, and it is kept as it was read.
_TRANSPORT_HEADERS = frozenset({"content-length", "content-encoding", "transfer-encoding"})


class ArchiveError(Exception):
    """A WARC file cannot be written or read. The message is a sentence that says why."""


@dataclass(frozen=True, slots=True)
class ArchivedResponse(Response):
    """The reply of an address that will not last, such as a signed one."""

    stable_url: str = ""  # the address to publish


class WarcWriter:
    """Appends to a file of its own, so processes can share a folder; threads can share a writer.

    The folder is kept under `max_total_bytes` by removing our oldest files.
    """

    def __init__(self, folder: Path, max_total_bytes: int, max_file_bytes: int = MAX_FILE_BYTES) -> None:
        self._folder = folder
        self._max_total_bytes = max_total_bytes
        self._max_file_bytes = min(max_file_bytes, max_total_bytes // MIN_FILES_IN_CAP)
        self._lock = threading.Lock()
        self._path: Path | None = None
        self._process = os.getpid()
        self._room = 0  # bytes that may be written before room must be made again

    def append(self, reply: Response, stable_url: str = "") -> None:
        """Keep a reply, unless its body was skipped. Raises ArchiveError, and leaves no half of a record behind."""
        if reply.skipped:
            return
        record = _response_record(reply, stable_url)
        if len(record) > self._max_total_bytes - self._max_file_bytes:
            raise ArchiveError(f"{reply.url} is too large for the archive in {self._folder}.")
        with self._lock:
            try:
                self._make_room(len(record))
                _append_whole(self._file_with_room(len(record)), record)
            except OSError as error:
                raise ArchiveError(f"Replies cannot be kept in {self._folder}: {error.strerror}.") from error

    def _make_room(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            self._remove_oldest(self._max_total_bytes - self._max_file_bytes - size)
            self._room = self._max_file_bytes // MAX_WRITERS

    def _file_with_room(self, size: int) -> Path:
        if self._path and self._process == os.getpid():
            # Another process may have removed the file to free space.
            with suppress(FileNotFoundError):
                if self._path.stat().st_size + size <= self._max_file_bytes:
                    return self._path
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{_PREFIX}{datetime.now(UTC):%Y%m%d%H%M%S%f}-{secrets.token_hex(4)}{_SUFFIX}"
        _append_whole(path, _info_record(path.name))
        self._path, self._process = path, os.getpid()
        return path

    def _remove_oldest(self, room_bytes: int) -> None:
        for path in reversed(warc_files(self._folder)):
            with suppress(FileNotFoundError):
                room_bytes -= path.stat().st_size
                if room_bytes < 0:
                    path.unlink()
        if room_bytes < 0:
            (self._folder / _FULL).write_text(str(self._max_total_bytes), encoding="ascii")


def is_full(folder: Path, max_total_bytes: int) -> bool:
    """Whether replies have had to make way for newer ones under this cap."""
    try:
        return (folder / _FULL).read_text(encoding="ascii") == str(max_total_bytes)
    except FileNotFoundError:
        return False


def warc_files(folder: Path) -> list[Path]:
    """The files that writers have left in a folder, oldest first."""
    return sorted(folder.glob(f"{_PREFIX}*{_SUFFIX}"))


def _append_whole(path: Path, record: bytes) -> None:
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            while record:
                record = record[file.write(record) :]
        except OSError:
            file.truncate(size)
            raise


def _info_record(filename: str) -> bytes:
    info = {"software": ROBOTS_TOKEN, "format": "WARC File Format 1.0", "robots": "obey"}
    return _packed(RecordBuilder().create_warcinfo_record(filename, info))


def _response_record(reply: Response, stable_url: str) -> bytes:
    kept = [(name, escaped_header(value)) for name, value in reply.headers.items() if name.lower() != "set-cookie"]
    kept = [(name, value) for name, value in kept if name.lower() not in _TRANSPORT_HEADERS]
    status = f"{reply.status} {responses.get(reply.status, 'Unknown')}"
    fields = {"WARC-Truncated": "length"} if reply.truncated else {}
    if stable_url not in ("", reply.url):
        fields[_STABLE_URL] = stable_url
    record = RecordBuilder().create_warc_record(
        reply.url,
        "response",
        payload=BytesIO(reply.body),
        length=len(reply.body),
        http_headers=StatusAndHeaders(status, [*kept, ("Content-Length", str(len(reply.body)))], protocol="HTTP/1.1"),
        warc_headers_dict=fields,
    )
    return _packed(record)


def _packed(record: Any) -> bytes:
    """One gzip member. warcio's own would be at the slowest level, for a file hardly smaller."""
    buffer = BytesIO()
    WARCWriter(buffer, gzip=False).write_record(record)
    return gzip.compress(buffer.getvalue(), GZIP_LEVEL)


def read_warc(path: Path, max_bytes: int = MAX_BODY_BYTES) -> Iterator[Response]:
    """The web replies in any WARC file, compressed or not. Damage raises ArchiveError, after the good records.

    A body over `max_bytes` comes `truncated`, and one that cannot be decompressed comes `skipped`.
    """
    count = 0
    try:
        with path.open("rb") as file:
            stream = _Unpacked(gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file)
            for reply in _replies(stream, max_bytes):
                count += 1
                yield reply
    except _Damage as error:
        if not count:
            raise ArchiveError(f"{path.name} is not a WARC file, or is damaged before its first reply.") from error
        raise ArchiveError(f"{path.name} is damaged or cut short after reply {count:,}; the rest is lost.") from error
    except OSError as error:
        raise ArchiveError(f"{path} cannot be read: {error.strerror}.") from error


class _Damage(Exception):
    pass


class _Unpacked:
    """A file's records with the compression taken off. warcio could do that, but it hides damage."""

    def __init__(self, file: BufferedIOBase) -> None:
        self._file = file
        self.ended_early = False

    def read(self, size: int) -> bytes:
        try:
            return b"" if self.ended_early else self._file.read1(size)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            # A wrong checksum condemns the record just read. Any other fault lies beyond it.
            # gzip raises the same class, with no code, for a wrong checksum and for a bad header after the record.
            if "CRC" in str(error):
                raise _Damage from error
            self.ended_early = True
            return b""


def _replies(stream: _Unpacked, max_bytes: int) -> Iterator[Response]:
    records = WARCIterator(stream)
    try:
        for record in records:
            if not record.rec_headers.get_header("Content-Length", "").isdigit():
                raise _Damage
            reply = _reply(record, max_bytes)
            records.read_to_end()
            if record.raw_stream.limit or records.err_count:
                raise _Damage
            if reply:
                yield reply
    # warcio raises AttributeError for a record that ends before its address.
    except (ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError) as error:
        raise _Damage from error
    if stream.ended_early or records.offset < records.fh.tell():
        raise _Damage


def _reply(record: Any, max_bytes: int) -> Response | None:
    url = address(record.rec_headers.get_header("WARC-Target-URI", ""))
    status = record.http_headers.get_statuscode() if record.rec_type == "response" and record.http_headers else ""
    if not (url and len(status) == 3 and status.isdecimal()):
        return None
    headers = HTTPHeaderDict([(name, value.encode().decode("latin-1")) for name, value in record.http_headers.headers])
    chunked = "chunked" in headers.get("Transfer-Encoding", "").lower()
    encoding = {"Content-Encoding": headers.get("Content-Encoding", "")}
    for name in _TRANSPORT_HEADERS:
        headers.discard(name)
    stored = (ChunkedDataReader(record.raw_stream) if chunked else record.raw_stream).read(max_bytes + 1)
    try:
        body = HTTPResponse(BytesIO(stored), encoding, preload_content=False).read(max_bytes + 1)
    except HTTPError:
        return Response(url, int(status), headers, skipped=True)
    truncated = max(len(stored), len(body)) > max_bytes or bool(record.rec_headers.get_header("WARC-Truncated"))
    if stable_url := address(record.rec_headers.get_header(_STABLE_URL, "")):
        return ArchivedResponse(url, int(status), headers, body[:max_bytes], truncated=truncated, stable_url=stable_url)
    return Response(url, int(status), headers, body[:max_bytes], truncated=truncated)
