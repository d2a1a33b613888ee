"""Makes a topic match its file, short of undoing what people decided."""

from collections.abc import Callable
from pathlib import Path

from django.db import transaction

from canon.kinds import KINDS
from canon.urls import url_key
from catalog.db.chunks import chunks
from catalog.models import Category, Keyword, Resource, Topic
from catalog.moderation.categories import delete_category, filed_under, set_parent
from crawler.frontier.chosen_sites import choose_sites, sort_frontier
from crawler.frontier.locking import crawl_of
from crawler.frontier.url_rules import add_rules, remove_rules
from crawler.models import SeedQuery, Url, WatchedSource
from crawler.pipeline.seeds import add_seeds, remove_seeds, seeds_of
from crawler.topic_file.own_fields import replace_fields
from crawler.topic_file.parsing import SETTINGS, TopicFile, parse
from crawler.topic_file.table import TopicFileError

MAX_FILE_BYTES = 20_000_000


def import_topic(path: Path) -> tuple[Topic, list[str]]:
    """The topic, and notes for the curator. A file with a mistake in it changes nothing."""
    with path.open("rb") as file:
        return import_topic_text(file.read(MAX_FILE_BYTES + 1), path.parent)


def import_topic_text(
    content: bytes | str, folder: Path | None = None, check_slug: Callable[[str], None] = lambda _: None
) -> tuple[Topic, list[str]]:
    """`check_slug` may raise TopicFileError, if the file is of a topic that it should not touch."""
    if len(content) > MAX_FILE_BYTES:
        raise TopicFileError(f"It is larger than {MAX_FILE_BYTES // 10**6} MB.")
    try:
        text = content.decode("utf-8-sig") if isinstance(content, bytes) else content
    except UnicodeDecodeError:
        raise TopicFileError("It is not saved as UTF-8, as TOML must be. Save it again with that encoding.") from None
    given = parse(text, folder)
    check_slug(given.slug)
    notes = list(given.notes)
    with transaction.atomic():
        blank = Topic(find_places=KINDS[str(given.fields["kind"])].has_places)
        defaults = {name: getattr(blank, name) for name in SETTINGS if name not in given.fields}
        notes += _notes_on_defaults(given.slug, defaults)
        topic, _ = Topic.objects.update_or_create(slug=given.slug, defaults={**defaults, **given.fields})
        crawl_of(topic)
        notes += _replace_chosen_sites(topic, given)
        notes += _replace_sources(topic, given.sources)
        _replace_keywords(topic, given.keywords)
        notes += _replace_categories(topic, given.categories)
        _replace_queries(topic, given.queries)
    if given.own_fields is not None:
        notes += replace_fields(topic, given.own_fields)
    notes += _replace_rules(topic, given)
    _replace_seeds(topic, given.seeds)
    sort_frontier(topic)
    if outside := seeds_of(topic).filter(state=Url.State.OUTSIDE).count():
        notes.append(f"Seeds that are outside the chosen sites, and will not be fetched: {outside:,}.")
    topic.revise()
    return topic, notes


def sizes_of(topic: Topic) -> str:
    sources = f" Sources: {count:,}." if (count := topic.sources.count()) else ""
    return (
        f"Keywords: {topic.keywords.count():,}. Categories: {topic.categories.count():,}. "
        f"Seeds: {seeds_of(topic).count():,}.{sources}"
    )


def _notes_on_defaults(slug: str, defaults: dict[str, object]) -> list[str]:
    stored = Topic.objects.filter(slug=slug).values(*SETTINGS).first() or defaults
    return [
        f"settings.{name} is not in the file, so it is now {_worded(value)}. It was {_worded(stored[name])}."
        for name, value in defaults.items()
        if stored[name] != value
    ]


def _worded(value: object) -> str:
    return (f"“{value}”" if value else "empty") if isinstance(value, str) else str(value).lower()


def _replace_chosen_sites(topic: Topic, given: TopicFile) -> list[str]:
    listed = set(given.only_sites)
    kept = [site for site in topic.chosen_sites.exclude(added_by="") if site.pattern not in listed]
    notes = [f"The chosen site “{site}” is not in the file, but was kept: {site.added_by} added it." for site in kept]
    if not (listed or kept) and topic.chosen_sites.exists():
        notes.append("The file has no urls.only_sites, so the crawl may now go to any site.")
    try:
        choose_sites(topic, [*given.only_sites, *(site.pattern for site in kept)], given.linked_documents)
    except ValueError as error:
        raise TopicFileError(f"urls.only_sites: {error}") from None
    return notes


def _replace_sources(topic: Topic, sources: list[WatchedSource]) -> list[str]:
    """One that stays keeps its progress."""
    stored = {url_key(source.url): source for source in topic.sources.all()}
    for source in sources:
        if old := stored.pop(url_key(source.url), None):
            old.change(source.every_days, source.take_all)
        else:
            source.topic = topic
            source.save()
    topic.sources.filter(pk__in=[old.pk for old in stored.values()], added_by="").delete()
    kept = (old for old in stored.values() if old.added_by)
    return [f"The source {old} is not in the file, but was kept: {old.added_by} added it." for old in kept]


def _replace_keywords(topic: Topic, keywords: list[Keyword]) -> None:
    if topic.terms() != tuple(keyword.term for keyword in keywords):
        topic.keywords.all().delete()
        for keyword in keywords:
            keyword.topic = topic
        Keyword.objects.bulk_create(keywords, batch_size=500)


def _replace_categories(topic: Topic, categories: list[Category]) -> list[str]:
    """A category is known by its slug, if the file gives one, and otherwise by its name."""
    unmatched = {category.slug: category for category in topic.categories.all()}
    parents = [category.parent for category in categories]
    # Those that name a stored slug choose first, and those with no slug last, lest one be made that another names.
    for category in sorted(categories, key=lambda category: (category.slug not in unmatched, not category.slug)):
        namesakes = (old.slug for old in unmatched.values() if old.name.casefold() == category.name.casefold())
        if old := unmatched.pop(category.slug, None) or unmatched.pop(next(namesakes, ""), None):
            renamed = [old.slug] if category.slug and category.slug != old.slug else []
            category.former_slugs = list(dict.fromkeys(old.former_slugs + renamed + category.former_slugs))
            category.pk, category.slug = old.pk, category.slug or old.slug
        category.parent = None
        category.parent_id, category.stamp = (old.parent_id, old.stamp) if old else (None, 0)
        category.topic = topic
        category.save()
    _nest(categories, parents)
    notes = []
    for old in unmatched.values():
        if filed_under(old).exclude(status=Resource.Status.PENDING, edited_fields=[]).exists() or old.examples.exists():
            notes.append(
                f"The category “{old}” is not in the file, but was kept: people have filed resources under it."
            )
        else:
            delete_category(old)
    return notes


def _nest(categories: list[Category], parents: list[Category | None]) -> None:
    """Those that move are first set free, so that no step makes a second level."""
    moving = [(one, parent) for one, parent in zip(categories, parents, strict=True) if one.parent != parent]
    for category, _ in moving:
        set_parent(category, None)
    for category, parent in moving:
        for unlisted in category.children.all() if parent else ():
            set_parent(unlisted, None)
        set_parent(category, parent)


def _replace_queries(topic: Topic, queries: list[str]) -> None:
    stored = dict(topic.queries.values_list("text", "pk"))
    topic.queries.filter(pk__in=[stored[text] for text in stored.keys() - set(queries)]).delete()
    SeedQuery.objects.bulk_create(SeedQuery(topic=topic, text=text) for text in queries if text not in stored)


def _replace_rules(topic: Topic, given: TopicFile) -> list[str]:
    notes, added, removed = [], [], []
    for kind, patterns in given.rules.items():
        stored = {rule.pattern: rule for rule in topic.rules.filter(kind=kind)}
        for pattern in patterns:
            if not stored.pop(pattern, None):
                added.append((kind, pattern))
        for rule in stored.values():
            if rule.added_by:
                notes.append(f"The rule against “{rule}” is not in the file, but was kept: {rule.added_by} added it.")
            else:
                removed.append(rule)
    add_rules(topic, added)
    remove_rules(topic, removed)
    return notes


def _replace_seeds(topic: Topic, seeds: list[str]) -> None:
    wanted = set(map(url_key, seeds))
    for ids in chunks([pk for pk, key in seeds_of(topic).values_list("pk", "key") if key not in wanted]):
        remove_seeds(topic, Url.objects.filter(pk__in=ids))
    add_seeds(topic, seeds)
