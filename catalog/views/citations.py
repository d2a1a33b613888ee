"""Citing a resource: for a reader to copy, and for reference managers such as Zotero to pick up."""

from urllib.parse import urlencode

from canon.authors import Author
from canon.publications import doi_address
from catalog.exchange.citation import Citation, CitedAs, citation_of, without_separators
from catalog.fields import PLAIN_FIELDS
from catalog.models import Resource

MAX_CITED_AUTHORS = 20

_ZOTERO_TYPES = {
    CitedAs.WEB_PAGE: "webpage",
    CitedAs.JOURNAL_ARTICLE: "journalArticle",
    CitedAs.MAGAZINE_ARTICLE: "magazineArticle",
    CitedAs.NEWSPAPER_ARTICLE: "newspaperArticle",
    CitedAs.CONFERENCE_PAPER: "conferencePaper",
    CitedAs.BOOK: "book",
    CitedAs.CHAPTER: "bookSection",
    CitedAs.REPORT: "report",
    CitedAs.THESIS: "thesis",
    CitedAs.TALK: "presentation",
    CitedAs.VIDEO: "videoRecording",
    CitedAs.DATA_SET: "dataset",
}
# Each of these Highwire Press tags also tells Zotero the kind of work, so other kinds must do without them.
_CONTAINER_TAGS = {
    CitedAs.JOURNAL_ARTICLE: ["citation_journal_title"],
    CitedAs.CONFERENCE_PAPER: ["citation_conference_title", "citation_inbook_title"],
    CitedAs.CHAPTER: ["citation_book_title", "citation_inbook_title"],  # for Zotero, and for Google Scholar
}
_PUBLISHER_TAGS = {
    CitedAs.THESIS: "citation_dissertation_institution",
    CitedAs.REPORT: "citation_technical_report_institution",
}
# OpenURL's format and genre, and its keys for the title, the container and the publisher.
_OPEN_URL = {
    CitedAs.JOURNAL_ARTICLE: ("journal", "article", "atitle", "jtitle", "pub"),
    CitedAs.CONFERENCE_PAPER: ("book", "proceeding", "atitle", "btitle", "pub"),
    CitedAs.CHAPTER: ("book", "bookitem", "atitle", "btitle", "pub"),
    CitedAs.BOOK: ("book", "book", "btitle", "series", "pub"),
    CitedAs.REPORT: ("book", "report", "btitle", "series", "pub"),
    CitedAs.THESIS: ("dissertation", "", "title", "series", "inst"),
}
_ANY_OTHER = ("dc", "", "title", "source", "publisher")


def citation(resource: Resource) -> str:
    """Author and date, in the order that APA uses, but with given names in full."""
    cited = _cited(resource)
    names = [author.inverted for author in cited.authors[:MAX_CITED_AUTHORS]]
    if len(cited.authors) > len(names):
        names[-1] += " et al."
    separator = "; " if any("," in name for name in names) else ", "
    authors = " & ".join(filter(None, [separator.join(names[:-1]), *names[-1:]]))
    date = f"({cited.date[:4] or 'n.d.'})"
    title = f"{cited.title} [{cited.genre}]" if cited.genre and cited.kind is CitedAs.TALK else cited.title
    parts = [f"{authors} {date}", title] if authors else [f"{title} {date}"]
    is_in_a_book = cited.container and cited.kind in (CitedAs.CHAPTER, CitedAs.CONFERENCE_PAPER)
    parts.append(f"In {cited.source}" if is_in_a_book else cited.source)
    if not cited.container or cited.publisher != cited.container:
        parts.append(cited.publisher or ("" if resource.publisher else resource.site))
    sentences = (part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part)
    return " ".join([*sentences, doi_address(cited.doi) if cited.doi else cited.url])


def citation_tags(resource: Resource) -> list[tuple[str, str]]:
    """Names and contents for <meta>."""
    cited = _cited(resource)
    names = list(map(_tagged_name, cited.authors))
    # Zotero takes a lone "van Dijk, Jan Pieter" for a list of two people, unless it holds a semicolon.
    if len(names) == 1 and all(" " in half for half in names[0].partition(", ")[::2]):
        names[0] += ";"
    tags = [
        ("citation_title", cited.title),
        *(("citation_author", name) for name in names),
        ("citation_publication_date", cited.date.replace("-", "/")),
        *((name, cited.container) for name in _CONTAINER_TAGS.get(cited.kind, ["prism.publicationName"])),
        (_PUBLISHER_TAGS.get(cited.kind, "citation_publisher"), cited.publisher),
        ("z:itemType", _ZOTERO_TYPES[cited.kind]),  # without it, anything with a citation_title is a journal article
        ("DC.type", cited.genre or _ZOTERO_TYPES[cited.kind]),
        ("citation_volume", cited.volume),
        ("citation_issue", cited.issue),
        ("citation_firstpage", cited.first_page),
        ("citation_lastpage", cited.last_page),
        ("citation_doi", cited.doi),
        ("citation_language", cited.language),
        ("citation_abstract", cited.abstract),
        ("citation_keywords", "; ".join(cited.keywords)),
        ("citation_public_url", cited.url),
        ("citation_pdf_url", cited.url if resource.format == "pdf" else ""),
    ]
    return [(name, content) for name, content in tags if content]


def coins(resource: Resource) -> str:
    """An OpenURL ContextObject, which lets a reference manager save several results from a list."""
    cited = _cited(resource)
    form, genre, title, container, publisher = _OPEN_URL.get(cited.kind, _ANY_OTHER)
    creators = [("creator" if form == "dc" else "au", _tagged_name(each)) for each in cited.authors[:MAX_CITED_AUTHORS]]
    if form != "dc" and len(creators) == 1 and not cited.authors[0].given:
        creators = [("aucorp", cited.authors[0].family)]  # among other authors, Zotero would move it to the front
    values = [
        ("type", _ZOTERO_TYPES[cited.kind]) if form == "dc" else ("genre", genre),
        (title, cited.title),
        (container, cited.container or (resource.site if cited.kind is CitedAs.WEB_PAGE else "")),
        (publisher, cited.publisher),
        *creators,
        ("date", cited.date),
        ("volume", cited.volume),
        ("issue", cited.issue),
        ("pages", cited.pages()),
    ]
    pairs = [
        ("ctx_ver", "Z39.88-2004"),
        ("rft_val_fmt", f"info:ofi/fmt:kev:mtx:{form}"),
        *((f"rft.{key}", value) for key, value in values),
        ("rft_id", cited.doi and f"info:doi/{cited.doi}"),
        ("rft_id", cited.url),
    ]
    return urlencode([(name, value) for name, value in pairs if value])


def _cited(resource: Resource) -> Citation:
    """From its own columns alone, so that a list of results needs no more queries."""
    record = {field.name: getattr(resource, field.name) for field in PLAIN_FIELDS}
    others = {"url": resource.url, "title": str(resource), "corporate_authors": resource.corporate_authors}
    return citation_of(record | others | {"part_of": {"title": resource.part_of_title}})


def _tagged_name(author: Author) -> str:
    """In tags, Zotero splits a name with no comma at its last space, and drops what follows a second comma."""
    if not author.given:
        return f"{without_separators(author.family)},"
    return f"{author.surname} {author.suffix}".strip() + f", {author.given}"
