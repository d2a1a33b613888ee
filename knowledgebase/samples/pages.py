"""A sample page as HTML, with the kinds of metadata that real sites carry."""

import json
from collections.abc import Iterator
from datetime import date
from html import escape
from string import Template

from knowledgebase.assets import TEMPLATE_FOLDER
from knowledgebase.samples.sites import SamplePage, SampleSite

TEMPLATES = TEMPLATE_FOLDER / "samples"
BLOCK_TAGS = ("<h2", "<ul", "</ul", "<li", "<script", "<video")
REFRESH_SECONDS = 10


def render_page(site: SampleSite, page: SamplePage) -> str:
    return _fill(
        "page.html",
        window_title=escape(page.title if page.title == site.name else f"{page.title} | {site.name}"),
        head="\n".join(_head(site, page)),
        colour=site.colour,
        site=escape(site.name),
        menu=" ".join(f'<a href="{escape(path)}">{escape(label)}</a>' for label, path in site.menu.items()),
        title=escape(page.title),
        dateline=_dateline(page),
        camera=_camera(site, page),
        body="\n".join(line if line.startswith(BLOCK_TAGS) else f"<p>{line}</p>" for line in page.body.splitlines()),
    )


def long_date(iso_date: str) -> str:
    day = date.fromisoformat(iso_date)
    return f"{day.day} {day:%B %Y}"


def _fill(template: str, **values: str) -> str:
    return Template((TEMPLATES / template).read_text(encoding="utf-8")).substitute(values)


def _dateline(page: SamplePage) -> str:
    if not page.published:
        return ""
    parts = [escape(page.label), f'<time datetime="{page.published}">{long_date(page.published)}</time>']
    return f'<p class="dateline">{" · ".join(filter(None, parts))}</p>'


def _camera(site: SampleSite, page: SamplePage) -> str:
    if not page.camera:
        return ""
    return _fill(f"cameras/{page.technique}.html", name=page.camera, caption=escape(site.cameras[page.camera].caption))


def _head(site: SampleSite, page: SamplePage) -> Iterator[str]:
    yield from _meta("name", {"description": page.description, **page.tags})
    if page.metadata == "citation":
        citation = {"title": page.title, "author": site.name, "publication_date": page.published.replace("-", "/")}
        yield from _meta("name", {f"citation_{name}": value for name, value in citation.items()})
    elif page.metadata == "open-graph":
        yield from _meta("property", _open_graph(site, page))
    elif page.metadata == "json-ld":
        yield f'<script type="application/ld+json">{json.dumps(_linked_data(site, page))}</script>'
    if page.technique == "meta-refresh":
        yield from _meta("http-equiv", {"refresh": str(REFRESH_SECONDS)})
    elif page.technique == "no-cache":
        yield from _meta("http-equiv", {"pragma": "no-cache", "cache-control": "no-cache", "expires": "0"})


def _meta(attribute: str, tags: dict[str, str]) -> list[str]:
    return [f'<meta {attribute}="{name}" content="{escape(value)}">' for name, value in tags.items() if value]


def _open_graph(site: SampleSite, page: SamplePage) -> dict[str, str]:
    return {
        "og:type": "article",
        "og:title": page.title,
        "og:description": page.description,
        "og:site_name": site.name,
        "article:published_time": page.published,
        "article:author": site.name,
    }


def _linked_data(site: SampleSite, page: SamplePage) -> dict[str, object]:
    organisation = {"@type": "Organization", "name": site.name}
    return {
        "@context": "https://schema.org",
        "@type": page.schema_type,
        "headline": page.title,
        "datePublished": page.published,
        "author": organisation,
        "publisher": organisation,
    }
