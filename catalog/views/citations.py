"""Citing a resource: for a reader to copy, and for reference managers such as Zotero to pick up."""

from urllib.parse import urlencode

from canon.publications import PublicationType as Kind
from canon.publications import doi_address
from catalog.models import Resource

MAX_CITED_AUTHORS = 20

# Which Highwire Press tag names the publisher also tells a reference manager what kind of work this is.
_PUBLISHER_TAGS: dict[str, str] = {
    Kind.JOURNAL_ARTICLE: "citation_journal_title",
    Kind.CONFERENCE_PAPER: "citation_conference_title",
    Kind.THESIS: "citation_dissertation_institution",
    Kind.REPORT: "citation_technical_report_institution",
    Kind.GUIDE: "citation_technical_report_institution",
    Kind.FACT_SHEET: "citation_technical_report_institution",
}


def citation(resource: Resource) -> str:
    """Author and date, in the order that APA uses. Names stay as written, since many are organisations."""
    names = resource.authors[:MAX_CITED_AUTHORS]
    if len(resource.authors) > len(names):
        names = [*names[:-1], f"{names[-1]} et al."]
    separator = "; " if any("," in name for name in names) else ", "
    authors = " & ".join(filter(None, [separator.join(names[:-1]), *names[-1:]]))
    date = f"({resource.published[:4] or 'n.d.'})"
    title = f"{resource} [Poster]" if resource.type == Kind.POSTER else str(resource)
    opening = [f"{authors} {date}", title] if authors else [f"{title} {date}"]
    if resource.part_of_title:
        opening.append(f"In {resource.part_of_title}")
    sentences = (part if part.endswith((".", "?", "!")) else f"{part}." for part in (*opening, _source(resource)))
    return " ".join([*sentences, doi_address(resource.doi) if resource.doi else resource.url])


def citation_tags(resource: Resource) -> list[tuple[str, str]]:
    """Names and contents for <meta>."""
    tags = [
        ("citation_title", str(resource)),
        *(("citation_author", author) for author in resource.authors),
        ("citation_publication_date", resource.published.replace("-", "/")),
        (_PUBLISHER_TAGS.get(resource.type, "citation_publisher"), resource.publisher),
        ("citation_inbook_title", resource.part_of_title),
        ("DC.type", resource.type if resource.type in (Kind.GUIDE, Kind.POSTER) else ""),  # Highwire has neither
        ("citation_doi", resource.doi),
        ("citation_language", resource.language),
        ("citation_abstract", resource.synopsis),
        ("citation_keywords", "; ".join(resource.author_keywords)),
        ("citation_public_url", resource.url),
        ("citation_pdf_url", resource.url if resource.format == "pdf" else ""),
    ]
    return [(name, content) for name, content in tags if content]


def coins(resource: Resource) -> str:
    """An OpenURL ContextObject, which lets a reference manager save several results from a list."""
    if resource.type == Kind.JOURNAL_ARTICLE:
        kind, creator = "journal", "rft.au"
        fields = {"rft.genre": "article", "rft.atitle": str(resource), "rft.jtitle": resource.publisher}
    elif resource.part_of_title:
        kind, creator = "book", "rft.au"
        titles = {"rft.atitle": str(resource), "rft.btitle": resource.part_of_title}
        fields = {"rft.genre": "bookitem", **titles, "rft.pub": resource.publisher}
    else:
        kind, creator = "dc", "rft.creator"
        fields = {"rft.type": "webpage", "rft.title": str(resource), "rft.source": _source(resource)}
    organisations = set(resource.corporate_authors) if kind != "dc" else set()
    pairs = [
        ("ctx_ver", "Z39.88-2004"),
        ("rft_val_fmt", f"info:ofi/fmt:kev:mtx:{kind}"),
        *fields.items(),
        *(
            ("rft.aucorp" if author in organisations else creator, author)
            for author in resource.authors[:MAX_CITED_AUTHORS]
        ),
        ("rft.date", resource.published),
        ("rft_id", resource.doi and f"info:doi/{resource.doi}"),
        ("rft_id", resource.url),
    ]
    return urlencode([(name, value) for name, value in pairs if value])


def _source(resource: Resource) -> str:
    return resource.publisher or resource.site
