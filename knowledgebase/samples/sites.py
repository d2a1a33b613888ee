"""The sample sites, as the files in `content/` describe them.

A page's body has one block on each line: a paragraph, or markup if the line starts with a block's tag. `$name` stands
for the address of the site in `name.toml`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from canon.data_files import read_table

CONTENT = Path(__file__).parent / "content"


@dataclass(frozen=True, slots=True)
class SamplePage:
    title: str
    body: str = ""
    description: str = ""
    published: str = ""
    metadata: str = ""  # "citation", "open-graph" or "json-ld": how the page describes itself to machines
    schema_type: str = "Article"  # for JSON-LD
    tags: Mapping[str, str] = field(default_factory=dict)  # further meta tags, by name
    label: str = ""  # a line above the title, such as "Fact sheet 4"
    cover: bool = False  # a PDF's title has a page to itself
    copy_of: str = ""  # "site/path" of the page whose body this one repeats
    camera: str = ""  # the name of one of the site's cameras
    technique: str = ""  # how the camera is shown: a file in `templates/cameras/`


@dataclass(frozen=True, slots=True)
class SampleCamera:
    caption: str
    scene: str
    light: str


@dataclass(frozen=True, slots=True)
class SampleSite:
    key: str
    name: str
    topic: str
    colour: str
    menu: Mapping[str, str]
    pages: Mapping[str, SamplePage]  # by path
    cameras: Mapping[str, SampleCamera]
    seed: bool = False
    robots: str = "User-agent: *\nDisallow:\n"


def load_sites() -> dict[str, SampleSite]:
    """Every site by its key, always in the same order."""
    return {path.stem: _load(path) for path in sorted(CONTENT.glob("*.toml"))}


def _load(path: Path) -> SampleSite:
    fields = read_table(path)
    pages = {address: SamplePage(**page) for address, page in fields.pop("pages").items()}
    cameras = {name: SampleCamera(**camera) for name, camera in fields.pop("cameras", {}).items()}
    return SampleSite(key=path.stem, pages=pages, cameras=cameras, **fields)
