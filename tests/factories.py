"""Rows for tests, with sensible defaults."""

from itertools import count

from django.utils import timezone

from canon.urls import site_of, url_key
from catalog.db.change_log import announce
from catalog.models import Address, FoundKeyword, Keyword, Resource, ResourceText, Topic

_numbers = count(1)

CATEGORIES = {"Milling": ["sawmill", "kiln"], "Pests": ["emerald ash borer", "beetle"], "Furniture": ["table", "slab"]}


def make_topic(slug="wood", **fields):
    topic = Topic.objects.create(slug=slug, **{"name": slug.capitalize()} | fields)
    roles = {
        "core": ["urban wood", "urban forest"],
        "subject": ["sawmill", "kiln", "white ash", "lumber"],
        "exclude": ["pharmacy", "dating"],
    }
    for role, texts in roles.items():
        for text in texts:
            Keyword.objects.create(topic=topic, text=text, role=role)
    for name, keywords in CATEGORIES.items():
        topic.categories.create(name=name, keywords=keywords)
    return topic


def make_resource(topic, title="Urban wood", *, text="", categories=(), keywords=None, other_urls=(), **fields):
    """A pending resource, unless `status` says otherwise. Categories are names, and keywords map to their counts."""
    url = fields.pop("url", None) or f"https://example.org/{next(_numbers)}"
    for field, name in zip(["primary_category", "secondary_category"], categories, strict=False):
        fields[field] = topic.categories.get(name=name)
    if fields.get("status", "pending") != "pending":
        fields.setdefault("decided_at", timezone.now())
    if fields.get("status") == "rejected":
        fields.setdefault("rejection", "off topic")
    flag = fields.pop("flag", "")
    resource = Resource.objects.create(topic=topic, title=title, url=url, site=site_of(url), **fields)
    if flag:
        resource.flags.create(cause="other", about=flag)
    ResourceText.objects.create(resource=resource, text=text)
    for address in (url, *other_urls):
        Address.objects.create(topic=topic, resource=resource, url=address, key=url_key(address))
    for keyword, times in (keywords or {}).items():
        FoundKeyword.objects.create(resource=resource, keyword=keyword, count=times)
    if resource.status == "approved":
        announce([resource.pk])
    resource.refresh_from_db()
    return resource


def make_part(work, title, position=0, **fields):
    """A part of a resource, on the same site and with the same authors and publisher."""
    shared = {"url": f"{work.url}/{next(_numbers)}", "authors": work.authors, "publisher": work.publisher}
    larger = {"part_of_title": work.title, "part_of_url": work.url, "part_of_key": url_key(work.url)}
    return make_resource(work.topic, title, part_position=position, **shared | larger | fields)


def make_moderator(name="mo"):
    from django.contrib.auth.models import Group, User

    user = User.objects.create(username=name, is_staff=True)
    user.groups.add(Group.objects.get(name="Moderators"))
    return user
