"""The format of a backup: gzipped JSON Lines, as docs/backups.md describes. It knows nothing of databases."""

import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = "knowledgebase backup"
VERSION = 1
COMPRESSION = 3  # of 9, for speed
MAX_HEADER_BYTES = 1_000_000
MAX_LINE_BYTES = 2**30  # the largest row that either database takes
BATCH_BYTES = 500_000
DRAFT_PREFIX = ".unfinished-backup-"

Migration = tuple[str, str]  # an app's label, and the migration's name
Rows = Sequence[Sequence[Any]]

_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class BackupError(Exception):
    """The message says what is wrong, and what to do."""


@dataclass(frozen=True)
class Header:
    made_by: str  # the product's version
    made_at: str
    migrations: list[Migration]


@dataclass(frozen=True)
class BackupTable:
    name: str
    columns: list[str]
    next_id: int | None  # so that the id of a deleted row is never given to another


def write(path: Path, header: Header, tables: Iterable[tuple[BackupTable, Iterable[Rows]]]) -> int:
    """Say how many rows there were. Whatever was at the path stays until the new file is whole and on the disk."""
    count = 0
    with _draft_of(path) as file:
        file.write(_line({"format": FORMAT, "version": VERSION} | vars(header)))
        for table, batches in tables:
            file.write(_line(vars(table)))
            for rows in batches:
                file.write(b"".join(map(_line, rows)))
                count += len(rows)
        file.write(_line({"rows": count}))
    return count


def is_backup(path: Path) -> bool:
    """By its first line, or if it is an empty file such as `mktemp` makes."""
    with suppress(BackupError):
        if path.is_file() and path.stat().st_size:
            with _opened(path):
                return True
        return path.is_file()
    return False


def survey(path: Path) -> tuple[Header, list[BackupTable], int]:
    """Read the whole file, so that no damage is found halfway through a restore. The number is of its rows."""
    with _opened(path) as (header, lines):
        marks, count, line = [], 0, b""
        for line in lines:
            if line.startswith(b"["):
                count += 1
            else:
                marks.append(json.loads(line))
        if not marks or json.loads(line) != {"rows": count}:
            raise EOFError
        return header, [BackupTable(**mark) for mark in marks[:-1]], count


def batches(path: Path) -> Iterator[tuple[str, list[list[Any]]]]:
    """The rows of a file that has been surveyed, a few at a time, with the name of their table."""
    with _opened(path) as (_, lines):
        table, size = "", 0
        batch: list[bytes] = []
        for line in lines:
            is_row = line.startswith(b"[")
            if batch and (not is_row or size + len(line) > BATCH_BYTES):
                yield table, json.loads(b"[%s]" % b",".join(batch))
                batch, size = [], 0
            if is_row:
                batch.append(line)
                size += len(line)
            else:
                table = json.loads(line).get("name")


def first_with_rows(path: Path, names: Collection[str]) -> str | None:
    """The first of those tables that has a row in a backup. Tables are written in the order of their names."""
    with suppress(BackupError):  # one that is damaged before that point is not worth keeping
        for table, _ in batches(path):
            if table in names:
                return table
            if table > max(names):
                break
    return None


def _line(value: object) -> bytes:
    return f"{_json(value)}\n".encode()


@contextmanager
def _draft_of(path: Path) -> Iterator[gzip.GzipFile]:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=DRAFT_PREFIX) as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)  # it holds API tokens, and the hashes of passwords
        with draft.open("wb") as raw:
            with gzip.GzipFile("", "wb", COMPRESSION, raw) as file:
                yield file
            raw.flush()
            os.fsync(raw.fileno())
        draft.replace(path)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Header, Iterator[bytes]]]:
    with gzip.open(path) as file:
        try:
            yield _header(path, file), iter(lambda: file.readline(MAX_LINE_BYTES), b"")
        except EOFError:
            raise BackupError(f"{path} is cut short. Copy it again, or use another backup.") from None
        except (gzip.BadGzipFile, zlib.error, ValueError, TypeError, KeyError):
            raise BackupError(f"{path} is damaged. Copy it again, or use another backup.") from None


def _header(path: Path, file: gzip.GzipFile) -> Header:
    try:
        fields = json.loads(file.readline(MAX_HEADER_BYTES))
    except (gzip.BadGzipFile, ValueError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise BackupError(f"{path} is not a backup as `knowledgebase backup` writes it, gzipped.")
    if fields["version"] > VERSION:
        raise too_new(path, fields["made_by"])
    return Header(fields["made_by"], fields["made_at"], [(app, name) for app, name in fields["migrations"]])


def too_new(path: Path, made_by: str) -> BackupError:
    return BackupError(f"{path} was made by a later knowledgebase ({made_by}). Upgrade this one, and try again.")
