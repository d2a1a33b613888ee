"""What goes into reading, and what comes out."""

from dataclasses import dataclass

from canon.publications import PublicationType


class Unreadable(Exception):
    """A file cannot be read. The message is a whole sentence that tells a curator why."""


@dataclass(frozen=True, slots=True)
class Source:
    """Bytes to read, and the little that is known about them beforehand."""

    body: bytes
    url: str = ""  # empty for a local file
    content_type: str = ""  # as the server sent it, which may be wrong
    filename: str = ""
    anchor: str = ""  # the text of the link that led here


@dataclass(frozen=True, slots=True)
class Link:
    url: str  # a canonical address
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class Document:
    """A file as read. Skimming fills the first group of fields, and studying the second. Unknown is empty."""

    url: str
    format: str  # "html", "pdf", "docx", "text" and so on
    title: str
    text: str  # the main text, with a line for each paragraph
    links: tuple[Link, ...] = ()  # each address once, less those marked nofollow
    canonical_url: str = ""
    noindex: bool = False
    html: str = ""  # the decoded markup of a web page, for judges that look at code

    not_a_resource: str = ""  # a sentence, for error pages, challenges, login walls and index pages
    is_index: bool = False
    authors: tuple[str, ...] = ()
    published: str = ""  # "2021", "2021-08" or "2021-08-31"
    abstract: str = ""
    author_keywords: tuple[str, ...] = ()
    doi: str = ""
    publisher: str = ""
    language: str = ""  # ISO 639-1
    type: PublicationType = PublicationType.OTHER
    pdf_url: str = ""  # the full text that a landing page names
    notes: tuple[str, ...] = ()  # for the curator, such as that GROBID was down
