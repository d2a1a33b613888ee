"""What goes into reading, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from canon.publications import PageRole, PublicationType
from canon.url_causes import UrlCause
from crawler.reading.candidates import Candidates, Value
from crawler.reading.evidence import Evidence
from crawler.reading.pagination import Paging


class Unreadable(Exception):
    """A file cannot be read. The message is a whole sentence that tells a curator why."""

    cause = UrlCause.DAMAGED

    def __init__(self, *args: object, cause: UrlCause | None = None) -> None:
        super().__init__(*args)
        self.cause = cause or self.cause


class UnsupportedFormat(Unreadable):
    """Our own parsers cannot read a file, though Tika's might."""

    cause = UrlCause.UNSUPPORTED_FORMAT


class ServiceUnavailable(Unreadable):
    """Only Tika could read a file, and it is busy or down. The file is worth trying again later."""

    cause = UrlCause.TIKA_UNAVAILABLE


@dataclass(frozen=True, slots=True)
class Source:
    """Bytes to read, and the little that is known about them beforehand."""

    body: bytes
    url: str = ""  # empty for a local file
    content_type: str = ""  # as the server sent it, which may be wrong
    filename: str = ""
    anchor: str = ""  # the text of the link that led here


@dataclass(frozen=True, slots=True)
class PageLink:
    url: str  # a canonical address
    anchor: str = ""
    in_menu: bool = field(default=False, compare=False)  # and nowhere in the page's text


@dataclass(frozen=True, slots=True)
class LargerWork:
    """The book or manual that a page is a part of."""

    title: str
    url: str
    position: int = 0  # of the part in the work's contents, from 1, if that is known


@dataclass(frozen=True, slots=True)
class LoadedFile:
    """A script, data file, image or stream that a web page loads."""

    url: str
    kind: str  # as a browser names it: "script", "fetch", "image", "media" and so on
    text: str = ""  # of a script or data file that was fetched


@dataclass(frozen=True, slots=True)
class Document:
    """A file as read.

    Skimming fills the first group of fields, and studying completes the second. Unknown is empty.
    """

    url: str
    format: str  # "html", "pdf", "docx", "text" and so on
    title: str
    text: str  # the main text, with a line for each paragraph
    links: tuple[PageLink, ...] = ()  # each address once, less those marked nofollow
    canonical_url: str = ""
    noindex: bool = False
    html: str = ""  # the decoded markup of a web page, for judges that look at code
    pages: int = 0  # of a PDF
    headers: Mapping[str, str] = field(default_factory=dict)  # those that judges read; the crawler adds them

    not_a_resource: str = ""  # a sentence, for error pages, challenges, login walls and index pages
    is_index: bool = False
    authors: tuple[str, ...] = ()
    published: str = ""  # "2021", "2021-08" or "2021-08-31"
    abstract: str = ""
    description: str = ""  # a page's own blurb, which unlike an abstract may be cut short or be about the whole site
    prose: str = ""  # the opening of a page's text less its code, captions, headings and tables
    author_keywords: tuple[str, ...] = ()
    doi: str = ""
    publisher: str = ""
    language: str = ""  # ISO 639-1
    type: PublicationType = PublicationType.OTHER
    pdf_url: str = ""  # the full text that a landing page names
    notes: tuple[str, ...] = ()  # for the curator, such as that GROBID was down
    service_trouble: str = ""  # the one of those notes that says that GROBID or Tika failed
    corporate_authors: tuple[str, ...] = ()  # those of the authors that are organisations
    candidates: Candidates = field(default_factory=dict)  # what the record was chosen from
    doubtful: tuple[str, ...] = ()  # the names of the fields that are guesses
    runners_up: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)  # for those fields
    part_of: LargerWork | None = None
    page_role: PageRole | None = None  # set if it is a page that nobody would catalogue
    thumbnail: bytes = b""  # a JPEG of a PDF's first page
    paging: Paging | None = None  # set by skimming, if it may be one page of a longer article
    evidence: Evidence | None = None  # from which its record is chosen again as its site becomes better known
    loads: tuple[LoadedFile, ...] = ()  # of a page that speaks of cameras, once for each request; the crawler adds them
