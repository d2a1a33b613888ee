"""Beside tantivy's files lies a seal: which database they were built from, up to which stamp, and how each looked.

Files that do not match their seal are never opened, since a cut-off file that is mapped into memory would kill the
process.
"""

import json
import os
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

FILE_NAME = "seal.json"
BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class IndexManifest:
    origin: str
    stamp: int
    files: dict[str, list[int]] = field(default_factory=dict)  # the size and time of each
    checksums: dict[str, int] = field(default_factory=dict)
    backlog: int = 0  # how many changes up to the stamp were put off
    backlog_since: int = 0  # they all came after this stamp

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / FILE_NAME).read_bytes()))

    def affix(self, folder: Path) -> Self:
        """Seal the folder as it is now. Only the files that are new to this seal are read."""
        names = [path.name for path in folder.iterdir() if not path.name.startswith((".", "seal"))]
        files = {name: _measure(folder, name) for name in names}
        known = {name: checksum for name, checksum in self.checksums.items() if self.files[name] == files.get(name)}
        checksums = known | {name: _checksum(folder / name) for name in names if name not in known}
        seal = replace(self, files=files, checksums=checksums)
        draft = folder / "seal.draft"
        draft.write_text(json.dumps(asdict(seal)), encoding="utf-8")
        draft.replace(folder / FILE_NAME)
        return seal

    def is_intact(self, folder: Path) -> bool:
        """By sizes and times, which is quick enough for every search."""
        try:
            return all(_measure(folder, name) == measure for name, measure in self.files.items())
        except OSError:
            return False

    def is_corrupt(self, folder: Path) -> bool:
        """Whether a file's bytes have changed, though it looks the same. A writer may be at work meanwhile."""
        for name, checksum in self.checksums.items():
            try:
                if _checksum(folder / name) != checksum and _measure(folder, name) == self.files[name]:
                    return True
            except FileNotFoundError:
                continue  # merged away
        return False


def _measure(folder: Path, name: str) -> list[int]:
    status = os.stat(f"{folder}/{name}")  # noqa: PTH116  # joining paths would take longer than asking
    return [status.st_size, status.st_mtime_ns]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum
