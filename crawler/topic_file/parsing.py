"""Checks a whole topic file, and turns it into unsaved models, before anything is written."""

import base64
import tomllib
from collections.abc import Mapping, Sized
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db.models import Model

from canon.keywords import Role, fold
from canon.kinds import KINDS
from canon.urls import BadUrl, typed_address, url_key
from catalog.exchange.importing import MAX_CATEGORIES
from catalog.exchange.rows import quoted
from catalog.logos import MAX_LOGO_BYTES, as_logo
from catalog.models import Category, Keyword, OwnField, Topic
from crawler.models import ChosenSite, SeedQuery, UrlRule, WatchedSource
from crawler.models.chosen_site import MAX_CHOSEN_SITES
from crawler.models.crawl import MAX_QUERIES
from crawler.models.source import MAX_SOURCES
from crawler.topic_file.own_fields import parse_fields
from crawler.topic_file.table import TomlTable, TopicFileError, typed

FORMAT = 1
LOGO_PREFIX = "data:image/png;base64,"
TOP_KEYS = (
    *("format", "slug", "name", "kind", "description", "colour", "logo", "seeds", "queries"),
    *("settings", "keywords", "urls", "categories", "sources", "fields", "draft"),
)
KEYWORD_KEYS = ("text", "aliases", "capitals_only")
SETTINGS: dict[str, type[int | str]] = {
    "min_core": int,
    "min_further": int,
    "learned_aside": bool,
    "webcam_threshold": int,
    "find_places": bool,
    "show_thumbnails": bool,
    "max_distance": int,
    "daily_pages": int,
    "max_queue": int,
    "archive_megabytes": int,
    "criteria": str,
}
RULE_KEYS = {
    "exclude_sites": UrlRule.Kind.SITE,
    "exclude_parts": UrlRule.Kind.PART,
    "social_media": UrlRule.Kind.SOCIAL,
}


@dataclass(frozen=True)
class TopicFile:
    slug: str
    fields: Mapping[str, object]  # those that the file gives
    keywords: list[Keyword]
    categories: list[Category]
    rules: Mapping[str, list[str]]  # by kind; social media only if the file lists them
    seeds: list[str]
    queries: list[str]
    notes: list[str]
    only_sites: list[str] = field(default_factory=list)
    linked_documents: bool = False
    sources: list[WatchedSource] = field(default_factory=list)
    own_fields: list[OwnField] | None = None  # if the file has the key


def parse(text: str, folder: Path | None) -> TopicFile:
    """`folder` is where paths start from, or None for an upload, which may name no file."""
    try:
        values = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = ' Use straight quotes ("), not curly ones.' if "“" in text else ""
        raise TopicFileError(f"It is not valid TOML: {error}.{advice}{_line_of(text, str(error))}") from None
    if (version := typed(values.get("format", FORMAT), int, "format")) != FORMAT:
        raise TopicFileError(f"format: this version of knowledgebase reads format {FORMAT}, not {version}.")
    top = TomlTable(values, "", TOP_KEYS)
    slug, fields = top.required("slug"), _topic_fields(top, folder)
    _check(Topic(slug=slug, **fields), {name: f"settings.{name}" for name in SETTINGS})
    notes: list[str] = []
    keywords = _keywords(top.table("keywords", list(Role)), notes)
    if KINDS[str(fields["kind"])].needs_keywords and not any(keyword.role == Role.CORE for keyword in keywords):
        if not top.get("draft", bool, False):
            raise TopicFileError("keywords.core: a topic of documents needs at least one core keyword.")
        notes.append("The topic is a draft. It needs a core keyword before it can be crawled.")
    urls = top.table("urls", [*RULE_KEYS, "only_sites", "linked_documents"])
    rules = {
        kind.value: urls.texts(key, partial(UrlRule.tidy, kind))
        for key, kind in RULE_KEYS.items()
        if key in urls or kind != UrlRule.Kind.SOCIAL
    }
    only_sites, queries = urls.texts("only_sites", ChosenSite.tidy), top.texts("queries")
    _limit("urls.only_sites", only_sites, MAX_CHOSEN_SITES)
    _limit("queries", queries, MAX_QUERIES)
    for query in queries:
        _check(SeedQuery(text=query), {"text": "queries"})
    return TopicFile(
        slug,
        fields,
        keywords,
        _categories(top),
        rules,
        top.texts("seeds", typed_address),
        queries,
        notes,
        only_sites,
        urls.get("linked_documents", bool, False),
        _sources(top),
        parse_fields(top),
    )


def _topic_fields(top: TomlTable, folder: Path | None) -> dict[str, object]:
    fields: dict[str, object] = {"name": top.required("name")}
    fields["kind"] = top.get("kind", str, Topic.Kind.DOCUMENTS.value).strip().lower()
    if fields["kind"] not in Topic.Kind.values:
        raise TopicFileError(f"kind: this must be {' or '.join(Topic.Kind.values)}, not “{fields['kind']}”.")
    fields |= {key: top.get(key, str, "") for key in ("description", "colour") if key in top}
    if logo := top.get("logo", str, ""):
        fields["logo"] = _logo(logo, folder)
    settings = top.table("settings", SETTINGS)
    return fields | {name: settings.get(name, kind, kind()) for name, kind in SETTINGS.items() if name in settings}


def _logo(given: str, folder: Path | None) -> bytes:
    try:
        if given.startswith(LOGO_PREFIX):
            return as_logo(base64.b64decode(given.removeprefix(LOGO_PREFIX)))
        if folder is None:
            raise ValueError("An uploaded topic cannot name other files. Add the logo on the topic's page.")
        with (folder / given).open("rb") as file:
            return as_logo(file.read(MAX_LOGO_BYTES + 1))
    except OSError as error:
        raise TopicFileError(f"logo: {given} cannot be opened: {error.strerror}.") from None
    except ValueError as error:
        raise TopicFileError(f"logo: {error}") from None


def _keywords(table: TomlTable, notes: list[str]) -> list[Keyword]:
    keywords: dict[int, Keyword] = {}
    for role in Role:
        for name, item in table.items(role):
            given = TomlTable(item if isinstance(item, dict) else {"text": typed(item, str, name)}, name, KEYWORD_KEYS)
            keyword = Keyword(role=role.value, text=" ".join(given.get("text", str, "").split()))
            keyword.aliases, keyword.capitals_only = given.texts("aliases"), given.get("capitals_only", bool, False)
            if not fold(keyword.text).strip():
                raise TopicFileError(f"{name}: a keyword needs a letter or a digit.")
            keyword.key = Keyword.key_of(keyword.text)
            _check(keyword, {"text": name})
            twin = keywords.setdefault(keyword.key, keyword)
            if twin is not keyword and role == Role.EXCLUDE != twin.role:
                raise TopicFileError(f"{name}: “{keyword}” cannot be excluded, as it is in keywords.{twin.role} too.")
            if twin is not keyword:
                twin.aliases = list(dict.fromkeys(twin.aliases + keyword.aliases))
                notes.append(f"{name}: “{keyword}” matches the same words as “{twin}”, so they count as one.")
    return list(keywords.values())


def _categories(top: TomlTable) -> list[Category]:
    categories: list[Category] = []
    taken: set[tuple[str, str]] = set()
    parents: list[tuple[str, Category, str]] = []
    _limit("categories", top.get("categories", list, []), MAX_CATEGORIES)
    for name, item in top.items("categories"):
        given = TomlTable(item, name, ("name", "slug", "description", "keywords", "former_slugs", "parent"))
        category = Category(name=given.required("name"), slug=given.get("slug", str, ""), position=len(categories))
        category.description, category.keywords = given.get("description", str, ""), given.texts("keywords")
        category.former_slugs = given.texts("former_slugs")
        _check(category, {key: given.name(key) for key in ("name", "slug")})
        for key, value in (("name", category.name), ("slug", category.slug)):
            if value and (key, value.casefold()) in taken:
                raise TopicFileError(f"{given.name(key)}: another category is already called “{value}”.")
            taken.add((key, value.casefold()))
        categories.append(category)
        if parent := given.get("parent", str, "").strip():
            parents.append((given.name("parent"), category, parent))
    known = {text.casefold(): category for category in categories for text in (category.slug, category.name)}
    for key, category, parent in parents:
        if parent.casefold() not in known:
            raise TopicFileError(f"{key}: the file has no category “{parent}”.")
        category.parent = known[parent.casefold()]
    for key, category, parent in parents:
        if category.parent and category.parent.parent:
            raise TopicFileError(f"{key}: “{parent}” is a subcategory, and cannot have any of its own.")
    return categories


def _sources(top: TomlTable) -> list[WatchedSource]:
    sources: dict[int, WatchedSource] = {}
    _limit("sources", top.get("sources", list, []), MAX_SOURCES)
    for name, item in top.items("sources"):
        given = TomlTable(item, name, ("url", "every_days", "take_all"))
        try:
            source = WatchedSource(url=typed_address(given.required("url")))
        except BadUrl as error:
            raise TopicFileError(f"{given.name('url')}: {error}") from None
        source.every_days = given.get("every_days", int, source.every_days)
        source.take_all = given.get("take_all", bool, False)
        _check(source, {"every_days": given.name("every_days")})
        if sources.setdefault(url_key(source.url), source) is not source:
            raise TopicFileError(f"{given.name('url')}: another source has the same address.")
    return list(sources.values())


def _limit(key: str, items: Sized, most: int) -> None:
    if len(items) > most:
        raise TopicFileError(f"{key}: the file has {len(items):,}, and a topic can have {most:,}.")


def _check(instance: Model, keys: Mapping[str, str]) -> None:
    try:
        instance.clean_fields(exclude=["topic"])
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise TopicFileError(f"{keys.get(name, name)}: {messages[0]}") from None


def _line_of(text: str, message: str) -> str:
    """The line that the parser's message points to, which usually shows the key."""
    number = message.rpartition("(at line ")[2].partition(",")[0]
    lines = text.split("\n")
    is_known = number.isdecimal() and int(number) <= len(lines)
    return f" The line is {quoted(lines[int(number) - 1].strip())}." if is_known else ""
