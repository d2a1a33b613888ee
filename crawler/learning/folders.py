"""A folder of examples with a subfolder for each category: on disk, uploaded, or in a zip file."""

import zlib
from collections.abc import Callable, Mapping
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from crawler.learning.examples import Given
from crawler.reading.document import Unreadable
from crawler.reading.limits import MAX_FILE_BYTES

MAX_FILES = 20_000
MAX_UNPACKED_BYTES = 4 * 2**30

_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")

Files = Mapping[str, Callable[[], bytes]]
"""The means to read each file, by its path."""


def in_folder(folder: Path) -> list[Given]:
    """Raises Unreadable, as the others here do."""
    if not folder.is_dir():
        raise Unreadable("There is no such folder.")
    paths = (path for path in folder.rglob("*") if path.is_file())
    return _given({_printable(path.relative_to(folder)): partial(_read_file, path) for path in paths}, depth=0)


def in_zip(body: bytes) -> list[Given]:
    try:
        archive = ZipFile(BytesIO(body))
    except (BadZipFile, NotImplementedError, ValueError):
        raise Unreadable("It is not a zip file, or it is damaged.") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Unreadable(f"It unpacks to more than {MAX_UNPACKED_BYTES // 2**30} GB.")
    return in_upload({each.filename.replace("\\", "/"): partial(_unpack, archive, each) for each in members})


def in_upload(files: Files) -> list[Given]:
    """People pack either the subfolders or the folder that holds them. The second shows by its depth."""
    paths = [PurePosixPath(name).parts for name in files if not _is_clutter(name)]
    is_wrapped = len({parts[0] for parts in paths}) == 1 and any(len(parts) > 2 for parts in paths)
    return _given(files, depth=int(is_wrapped))


def _given(files: Files, depth: int) -> list[Given]:
    names = sorted(name for name in files if not _is_clutter(name))
    if not names:
        raise Unreadable("It holds no files.")
    if len(names) > MAX_FILES:
        raise Unreadable(f"It holds more than {MAX_FILES:,} files.")
    return [Given(name, files[name], "".join(PurePosixPath(name).parts[depth:-1][:1])) for name in names]


def _is_clutter(name: str) -> bool:
    """What an operating system or an open editor leaves in a folder."""
    parts = PurePosixPath(name).parts
    return not parts or any(part.startswith((".", "~$")) or part.lower() in _CLUTTER for part in parts)


def _printable(path: Path) -> str:
    return path.as_posix().encode(errors="replace").decode()


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"It cannot be opened: {error.strerror}.") from None


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (BadZipFile, RuntimeError, EOFError, OSError, zlib.error):
        raise Unreadable("It cannot be unpacked: it is damaged, or locked with a password.") from None
