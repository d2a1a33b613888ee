"""What the index holds about each resource."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, combinations
from urllib.parse import unquote

from tantivy import Document, Schema, SchemaBuilder

from canon.urls import site_of
from catalog.cameras import best_states
from catalog.db.prepared import PreparedQuery
from catalog.models import Address, Category, FoundKeyword, OwnField, Resource, ResourceText
from catalog.search.compounds import closed, compounds_in
from catalog.search.labels import label
from catalog.search.languages import native_stem, stemmed_language, written_words
from catalog.search.request import FACETS
from catalog.search.words import plain, sentences, telling_stems, words_of

VERSION = 8  # raise it after any change to what is indexed, and every index rebuilds itself
QUALITY_WEIGHT = 0.5  # tantivy multiplies a score by log2(2 + weight): the best quality adds about a third
GIST_CHARS = 1500
TIE_BITS = 22
MAX_NAME_WORDS = 24
ACRONYM = re.compile(r"[A-Z][A-Z0-9]+")


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_unsigned_field("id", indexed=True, fast=True)
    # `everything` decides what matches. The next two only raise the rank of a match in a prominent place.
    builder.add_text_field("everything", tokenizer_name="stems")
    builder.add_text_field("summary", tokenizer_name="stems", index_option="freq")
    builder.add_text_field("title", tokenizer_name="stems")
    builder.add_text_field("spellings", tokenizer_name="words", index_option="basic")
    builder.add_text_field("joined", tokenizer_name="stems", index_option="freq")  # "bio-char" as "biochar"
    builder.add_text_field("joined_sentences", tokenizer_name="stems")  # the same among their neighbours, for phrases
    builder.add_text_field("native", tokenizer_name="whitespace", index_option="freq")  # stems in its own language
    builder.add_text_field("authors", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("acronyms", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("within", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("health", tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("gist", stored=True)  # the stems of its opening, to find others like it
    builder.add_bytes_field("facets", stored=True)  # as JSON, to count a work and its parts as one
    builder.add_integer_field("work", fast=True)  # only a part has these two
    builder.add_unsigned_field("position", fast=True)
    for facet in FACETS:
        builder.add_text_field(facet, fast=True, tokenizer_name="raw", index_option="basic")
    # The topic's public own fields: one column for each, to count by, and the terms of `own_term`, to filter by.
    builder.add_json_field("own", fast=True, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("own_terms", tokenizer_name="raw", index_option="basic")
    for order in ("date", "added", "referrals", "quality"):
        builder.add_unsigned_field(order, fast=True)
    for measure in ("weight", "lat", "lon"):
        builder.add_float_field(measure, fast=True)
    return builder.build()


SCHEMA = _schema()

# The search that follows an approval waits for these.
_resources = PreparedQuery(lambda pk: Resource.objects.public().filter(pk__in=[pk]))
_texts = PreparedQuery(lambda pk: ResourceText.objects.filter(pk__in=[pk]).values_list("pk", "text"))
_addresses = PreparedQuery(lambda pk: Address.objects.filter(resource__in=[pk]).values_list("resource", "url"))
_keywords = PreparedQuery(lambda pk: FoundKeyword.objects.filter(resource__in=[pk]).values_list("resource", "keyword"))
_own_fields = PreparedQuery(lambda pk: OwnField.objects.filter(topic__in=[pk], is_public=True))
_parents = PreparedQuery(lambda pk: Category.objects.filter(topic__in=[pk]).values_list("pk", "parent"))


def documents(ids: Collection[int]) -> Iterator[Document]:
    """The entries of those of these resources that are public."""
    states = best_states(ids)  # a camera's check announces its resource only if the state has changed
    addresses: dict[int, list[str]] = {pk: [] for pk in ids}
    for pk, url in _addresses(*ids):
        addresses[pk].append(url)
    keywords: dict[int, list[str]] = {pk: [] for pk in ids}
    for pk, keyword in _keywords(*ids):
        keywords[pk].append(keyword)
    resources, texts = _resources(*ids), dict(_texts(*ids))
    topics = {resource.topic_id for resource in resources}
    own_fields, parents = _own_fields(*topics), dict(_parents(*topics))
    for resource in resources:
        text = texts.get(resource.pk, "")
        own = {field: items for field in own_fields if (items := field.items_in(resource.own_values))}
        urls = list(dict.fromkeys([resource.url, *addresses[resource.pk]]))
        facets = _facets(resource, keywords[resource.pk], parents)
        facets["state"] = [states[resource.pk]] if resource.pk in states else []
        fields = _words(resource, text, urls, [*keywords[resource.pk], *chain.from_iterable(own.values())]) | facets
        fields["health"] = [resource.health]
        fields["own_terms"] = [own_term(field, item) for field, items in own.items() for item in items]
        document = Document.from_dict({**fields, **_numbers(resource), "within": _domains(urls)}, SCHEMA)
        document.add_bytes("gist", _gist(resource, text).encode())
        if own:
            document.add_json("own", {field.stored_as: items for field, items in own.items()})
        facets |= {own_column(field): items for field, items in own.items()}
        document.add_bytes("facets", json.dumps(facets).encode())
        if resource.part_of_key is not None:
            document.add_integer("work", resource.part_of_key)
            document.add_unsigned("position", resource.part_position)
        yield document


def own_column(field: OwnField) -> str:
    return f"own.{field.stored_as}"


def own_term(field: OwnField, value: str) -> str:
    return f"{field.stored_as} {value.casefold()}"


def _gist(resource: Resource, text: str) -> str:
    parts = [resource.title, *resource.author_keywords, resource.synopsis, text[:GIST_CHARS]]
    return " ".join(telling_stems(" ".join(parts)[:GIST_CHARS]))


def name_terms(words: Collection[str]) -> list[str]:
    """A name's words, alone and in pairs. The pairs tell in any order that two words belong to one author."""
    distinct = sorted(list(dict.fromkeys(words))[:MAX_NAME_WORDS])
    return [*distinct, *map(" ".join, combinations(distinct, 2))]


def _words(resource: Resource, text: str, urls: list[str], keywords: list[str]) -> dict[str, list[str]]:
    """Each sentence is a value of its own, so that no phrase runs from one into the next."""
    place = (resource.place_name, resource.place_region, label("country", resource.place_country))
    names = (*resource.authors, *keywords, *resource.author_keywords, *resource.anchor_text.splitlines(), *place)
    summary = [*sentences(resource.title), *filter(None, names), *sentences(resource.synopsis)]
    written = [*summary, resource.publisher, *sentences(resource.reader_note), *sentences(text)]
    prose = list(map(plain, written))
    joined = [["".join(pieces) for pieces in compounds_in(sentence)] for sentence in written]
    addresses = [plain(unquote(url.partition("://")[2])) for url in urls]
    language = stemmed_language(resource.language)
    return {
        "everything": [*prose, *addresses, plain(resource.doi)],
        "summary": [*prose[: len(summary)], *chain.from_iterable(joined[: len(summary)])],
        "title": [plain(resource.title), *map("".join, compounds_in(resource.title))],
        "spellings": prose,
        "joined": list(chain.from_iterable(joined)),
        "joined_sentences": [plain(closed(one)) for one, compounds in zip(written, joined, strict=True) if compounds],
        "native": [" ".join(native_stem(w, language) for w in written_words(" ".join(written)))] if language else [],
        "authors": [term for name in resource.authors for term in name_terms(words_of(f"{name} {closed(name)}"))],
        "acronyms": list(set(ACRONYM.findall(" ".join(prose)))),
    }


def _facets(resource: Resource, keywords: list[str], parents: Mapping[int, int | None]) -> dict[str, list[str]]:
    # Categories go by id, so that renaming one changes nothing here.
    categories = {resource.primary_category_id, resource.secondary_category_id}
    categories |= {parents.get(pk) for pk in categories if pk}
    single = {
        "type": resource.type,
        "year": resource.published[:4],
        "publisher": resource.publisher,
        "country": resource.place_country.upper(),
        "region": resource.place_region,
        "site": resource.site,
        "format": resource.format,
        "language": resource.language,
    }
    return {facet: [value] for facet, value in single.items() if value} | {
        "category": [str(pk) for pk in categories if pk],
        "author": list(set(filter(None, resource.authors))),
        "keyword": list(set(keywords)),
    }


def _numbers(resource: Resource) -> dict[str, float]:
    orders = {
        "date": int(resource.published.replace("-", "").ljust(8, "0")),
        "added": int((resource.decided_at or resource.found_at).timestamp() * 1000),
        "referrals": resource.referrals,
        "quality": int(resource.quality * 10_000),
    }
    # The id breaks ties, so that every web server gives the same order, however its index came to be laid out.
    numbers = {order: max(value, 0) << TIE_BITS | resource.pk % 2**TIE_BITS for order, value in orders.items()} | {
        "id": resource.pk,
        "weight": QUALITY_WEIGHT * resource.quality,
        "lat": resource.place_lat,
        "lon": resource.place_lon,
    }
    return {name: number for name, number in numbers.items() if number is not None}


def _domains(urls: list[str]) -> list[str]:
    """Every name by which `site:` finds these addresses: "news.example.org", "example.org" and "org"."""
    sites = [site_of(url).split(".") for url in urls]
    return list({".".join(labels[start:]) for labels in sites for start in range(len(labels))})
