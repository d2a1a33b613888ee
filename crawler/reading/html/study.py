"""The full reading, for pages that are on topic."""

from dataclasses import replace

from canon.publications import PublicationType
from canon.urls import address
from crawler.reading.bibliography import abstract_in, doi_in, keywords_in, labelled_keywords, language_of, tidy_abstract
from crawler.reading.document import Document
from crawler.reading.html.gather import evidence_of
from crawler.reading.html.listing import is_listing
from crawler.reading.html.main_text import best_text, content_of, prose_of
from crawler.reading.html.near_title import lines_near_title
from crawler.reading.html.page import HtmlPage
from crawler.reading.html.page_record import with_site
from crawler.reading.html.role import role_by_shape, sentence_chars
from crawler.reading.publication_type import declared_type, type_of
from crawler.reading.site_profile import SiteProfile, line_hashes
from crawler.reading.soft_errors import obstacle
from crawler.reading.text import ends_sentence, paragraphs
from crawler.reading.wordlists import table

LISTING = "The page is a list of links to other pages."

_MAX_CHARS_BESIDE_A_VIDEO = 1200


def study_page(document: Document) -> Document:
    page = HtmlPage(document.html, document.url)
    names = table("metadata")
    near_title = lines_near_title(page, document.title)
    evidence = evidence_of(page, document, near_title)
    text = best_text(page, document.text)
    prose = prose_of(page, text)
    studied = replace(
        document,
        text=text,
        prose=prose,
        abstract=_abstract(page, document.text),
        description=evidence.description,
        author_keywords=_keywords(page, document.text),
        doi=_doi(page, near_title),
        language=language_of(prose or text, page.language),
        pdf_url=(address(pdf, page.base) if (pdf := page.meta(*names["pdf"])) else None) or "",
    )
    if found := obstacle(document):
        return replace(studied, type=_type(page, studied), not_a_resource=found.value)
    prose_chars = sentence_chars(text)
    if not studied.abstract and is_listing(page, document.title):
        studied = replace(studied, not_a_resource=LISTING, is_index=True)
    elif not studied.abstract:
        evidence = replace(evidence, role=role_by_shape(page, text, prose_chars))
    evidence = replace(evidence, lines=line_hashes(text, evidence.description), prose_chars=prose_chars)
    if studied.abstract:  # then no blurb is wanted
        evidence = replace(evidence, description="")
    studied = with_site(studied, evidence, SiteProfile())
    return replace(studied, type=_type(page, studied), evidence=evidence)


def _abstract(page: HtmlPage, text: str) -> str:
    declared = [page.meta(*table("metadata")["abstract"]), *page.linked("abstract")]
    marked = page.select(", ".join(table("pages")["abstract"]))
    # Many of them are a journal's table of contents.
    shown = [paragraphs(element.inner_text) for element in marked] if len(marked) <= 3 else []
    shown = [abstract_in(section) or section for section in shown]
    described = [page.meta(name) for name in table("metadata")["description"]] if page.meta("citation_title") else []
    found = [*declared, *shown, abstract_in(text), abstract_in(page.whole_text), *filter(ends_sentence, described)]
    return next(filter(None, map(tidy_abstract, found)), "")


def _keywords(page: HtmlPage, text: str) -> tuple[str, ...]:
    declared = page.metas(*table("metadata")["keywords"]) or page.linked("keywords")
    return keywords_in(declared) or labelled_keywords(text)


def _doi(page: HtmlPage, near_title: list[str]) -> str:
    """Only the page's own: a DOI further down belongs to a work that it cites."""
    declared = [value for name in table("metadata")["doi"] for value in page.metas(name)]
    labelled = [line for line in near_title if line.lower().startswith(("doi", "https://doi.org/"))]
    return next(filter(None, map(doi_in, [*declared, *page.linked("identifier"), *page.linked("@id"), *labelled])), "")


def _type(page: HtmlPage, document: Document) -> PublicationType:
    tags = [tag for rule in table("types").values() for tag in rule.get("tags", ()) if page.meta(tag)]
    statements = [*page.metas("dc.type"), *page.metas("eprints.type"), *page.metas("og:type"), *page.linked_types]
    is_short = len(document.text) <= _MAX_CHARS_BESIDE_A_VIDEO
    # A video that is declared beside a long text only illustrates it.
    statements = [statement for statement in statements if is_short or statement != "VideoObject"]
    has_player = is_short and page.select(", ".join(table("pages")["player"]), content_of(page))
    written = PublicationType.BOOK if document.part_of else PublicationType.WEB_ARTICLE
    usual = PublicationType.VIDEO if has_player else written
    return type_of(document, usual=usual, declared=declared_type([*tags, *statements]))
