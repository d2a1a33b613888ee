"""Skims pages, PDF and text."""

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from canon.urls import address
from crawler.reading.document import Document, Link, Source
from crawler.reading.text import decoded, one_line, paragraphs


def skim(source: Source) -> Document:
    if source.body.startswith(b"%PDF"):
        import pypdfium2

        text = paragraphs(
            "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(source.body))
        )
        return Document(source.url, "pdf", text.partition("\n")[0], text)
    html = decoded(source, is_html=True)
    if "<" not in html[:1000]:
        text = paragraphs(html)
        return Document(source.url, "text", text.partition("\n")[0][:200], text)
    tree = HTMLTree.parse(html)
    links = {}
    for a in tree.document.query_selector_all("a[href]:not([rel~=nofollow])"):
        if url := address(a.getattr("href"), source.url):
            links.setdefault(url, Link(url, one_line(a.text)))
    text = paragraphs(extract_plain_text(tree, main_content=True, alt_texts=False, list_bullets=False))
    return Document(source.url, "html", one_line(tree.title or ""), text, tuple(links.values()), html=html)
