"""Tags and filters for the public pages."""

import calendar
from collections.abc import Sequence
from urllib.parse import unquote

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString

from catalog.highlight import Passage, as_html
from catalog.models import Resource, Topic
from catalog.search import labels
from catalog.search.request import Search
from catalog.views import citations, colours

MAX_NAMED_AUTHORS = 3

register = template.Library()
register.filter("palette", colours.palette)
register.filter("coins", citations.coins)


@register.filter
def marked(passage: Passage) -> SafeString:
    return as_html(passage)


@register.filter
def label(value: str, facet: str) -> str:
    return labels.label(facet, value)


@register.filter
def web_address(url: str) -> str:
    """For `href`: only http and https, so that no stored address can run a script."""
    return url if url.lower().startswith(("http://", "https://")) else ""


@register.filter
def readable_address(url: str) -> str:
    return "".join(filter(str.isprintable, unquote(url.partition("://")[2]))).removeprefix("www.").removesuffix("/")


@register.filter
def work_name(part: Resource) -> str:
    return part.part_of_title or readable_address(part.part_of_url)


@register.simple_tag
def parts_url(topic: Topic, work_url: str) -> str:
    """The search for all the parts of a work."""
    return reverse("site:search", args=[topic.slug]) + Search(part_of=work_url).link()


@register.filter
def published_date(published: str) -> str:
    """Such as 31 August 2021, as far as it is known."""
    year, month, day = [*published.split("-"), "0", "0"][:3]
    return " ".join(filter(None, [day.lstrip("0"), calendar.month_name[int(month)], year]))


@register.filter
def byline(authors: Sequence[str]) -> str:
    separator = "; " if any("," in author for author in authors) else ", "
    more = len(authors) - MAX_NAMED_AUTHORS
    return separator.join(authors) if more < 2 else f"{separator.join(authors[:MAX_NAMED_AUTHORS])} and {more} others"


@register.simple_tag
def facet_url(topic: Topic, facet: str, value: str) -> str:
    """The search for everything with one value of a facet."""
    return reverse("site:search", args=[topic.slug]) + Search(chosen={facet: (value,)}).link()


@register.simple_tag
def phrase_url(topic: Topic, phrase: str, operator: str = "") -> str:
    words = phrase.replace('"', " ")
    return reverse("site:search", args=[topic.slug]) + Search(f'{operator}"{words}"').link()


@register.filter
def place(resource: Resource) -> str:
    return labels.place_label(resource.place_name, resource.place_region, resource.place_country)
