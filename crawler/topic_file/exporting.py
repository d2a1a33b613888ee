"""Writes a topic as a file that loads again to the same topic."""

import base64
from collections.abc import Mapping

import tomli_w

from canon.keywords import Role
from catalog.models import Category, Keyword, OwnField, Topic
from crawler.frontier.locking import crawl_of
from crawler.pipeline.seeds import seeds_of
from crawler.topic_file.own_fields import field_table
from crawler.topic_file.parsing import FORMAT, LOGO_PREFIX, RULE_KEYS, SETTINGS


def export_topic(topic: Topic) -> str:
    only_sites = [site.as_typed for site in topic.chosen_sites.all()]
    fence = _given({"only_sites": only_sites, "linked_documents": crawl_of(topic).takes_linked_documents})
    keywords, rules = list(topic.keywords.order_by("pk")), list(topic.rules.order_by("pk"))
    is_draft = topic.traits.needs_keywords and not any(keyword.role == Role.CORE for keyword in keywords)
    # Tables are written one by one, or short ones would be run together inline.
    fields = [_field(own) for own in topic.own_fields.all()]
    whole = {
        "format": FORMAT,
        "slug": topic.slug,
        "name": topic.name,
        "kind": topic.kind,
        **_given({"draft": is_draft}),
        "description": topic.description,
        "colour": topic.colour,
        **_given({"logo": topic.logo and LOGO_PREFIX + base64.b64encode(topic.logo).decode()}),
        "seeds": list(seeds_of(topic).values_list("address", flat=True)),
        "queries": list(topic.queries.order_by("pk").values_list("text", flat=True)),
        **({} if fields else {"fields": []}),
        "settings": {name: value for name in SETTINGS if (value := getattr(topic, name)) not in (None, "")},
        "keywords": {role.value: [_keyword(each) for each in keywords if each.role == role] for role in Role},
        "urls": fence | {key: [rule.pattern for rule in rules if rule.kind == kind] for key, kind in RULE_KEYS.items()},
    }
    stored = topic.categories.select_related("parent")
    categories = ("\n[[categories]]\n" + tomli_w.dumps(_category(each)) for each in stored)
    sources = (
        "\n[[sources]]\n" + tomli_w.dumps({"url": each.url, "every_days": each.every_days, "take_all": each.take_all})
        for each in topic.sources.all()
    )
    return tomli_w.dumps(whole) + "".join([*sources, *fields, *categories])


def _field(own: OwnField) -> str:
    table = field_table(own)
    former = table.pop("former_choices", None)
    return (
        "\n[[fields]]\n"
        + tomli_w.dumps(table)
        + (tomli_w.dumps({"fields": {"former_choices": former}}) if former else "")
    )


def _keyword(keyword: Keyword) -> str | dict[str, object]:
    extras = _given({"aliases": keyword.aliases, "capitals_only": keyword.capitals_only})
    return {"text": keyword.text, **extras} if extras else keyword.text


def _category(category: Category) -> dict[str, object]:
    return _given(
        {name: getattr(category, name) for name in ("name", "slug", "description", "keywords", "former_slugs")}
        | {"parent": category.parent and category.parent.name}
    )


def _given(values: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}
