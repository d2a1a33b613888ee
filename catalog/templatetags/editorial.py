"""Tags and filters for what the curator wrote."""

from django import template

from catalog.editorial import markdown
from catalog.models import InfoPage, Topic

register = template.Library()
register.filter("markdown", markdown.to_html)
register.filter("markdown_text", markdown.to_text)


@register.simple_tag
def published_pages(topic: Topic | None) -> list[InfoPage]:
    return list(topic.info_pages.filter(is_published=True).defer("text")) if topic else []


@register.filter
def has_collections(topic: Topic) -> bool:
    return topic.collections.filter(is_published=True).exists()
