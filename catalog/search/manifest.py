"""Beside tantivy's files lies a seal: which database they were built from, up to which stamp, and how each looked.

Files that do not match their seal are never opened, since a cut-off file that is mapped into memory would kill the
process.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

FILE_NAME = "seal.json"


@dataclass(frozen=True)
class IndexManifest:
    origin: str
    stamp: int
    files: dict[str, list[int]] = field(default_factory=dict)  # the size and time of each

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / FILE_NAME).read_bytes()))

    def affix(self, folder: Path) -> Self:
        """Seal the folder as it is now."""
        names = [path.name for path in folder.iterdir() if not path.name.startswith((".", "seal"))]
        seal = replace(self, files={name: _measure(folder / name) for name in names})
        draft = folder / "seal.draft"
        draft.write_text(json.dumps(asdict(seal)), encoding="utf-8")
        draft.replace(folder / FILE_NAME)
        return seal

    def is_intact(self, folder: Path) -> bool:
        try:
            return all(_measure(folder / name) == measure for name, measure in self.files.items())
        except OSError:
            return False


def _measure(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
