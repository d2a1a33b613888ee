"""Keywords and URL rules to offer a curator, drawn from the topic's examples, finds and decisions.

This takes seconds and is slow to import, so call it in a job. Nothing is saved.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from django.db.models import QuerySet
from django.db.models.functions import Left

from canon.keywords import fold
from canon.urls import site_of
from catalog.models import Resource, Topic
from catalog.search.semantic.model import current_encoder
from crawler.frontier.url_rules import Exclusions
from crawler.judging.phrases import MAX_TEXT_CHARS
from crawler.judging.proposals import MAX_TEXTS, KeywordProposal, propose_from_decisions, propose_keywords
from crawler.learning.training_data import decided
from crawler.models import UrlRule

LIKELIEST_FINDS = 30
MIN_REJECTIONS = 3
MAX_RULES = 15  # of each kind
MIN_PART_CHARS, MAX_PART_CHARS = 3, 40


@dataclass(frozen=True, slots=True)
class RuleProposal:
    kind: str  # a UrlRule.Kind
    pattern: str
    rejected: int  # how many rejected resources it matches. It matches no approved one.
    sample: str  # the address of one of them


def keywords_from_examples(topic: Topic) -> list[KeywordProposal]:
    """Core and subject keywords that the topic lacks."""
    latest = topic.examples.filter(on_topic=True).order_by("-pk")
    return _new_keywords(topic, latest.values_list("name", "title", Left("text", MAX_TEXT_CHARS))[:MAX_TEXTS])


def keywords_from_finds(topic: Topic) -> list[KeywordProposal]:
    """The same, from what was approved and the likeliest finds that wait. It needs no examples and no decisions."""
    ids = [
        pk
        for finds in (topic.resources.public().order_by("-pk"), topic.resources.queued().order_by("-score"))
        for pk in finds.values_list("pk", flat=True)[:LIKELIEST_FINDS]
    ]
    chosen = topic.resources.filter(pk__in=ids[:LIKELIEST_FINDS], full_text__isnull=False).order_by("-score")
    return _new_keywords(topic, chosen.values_list("url", "title", Left("full_text__text", MAX_TEXT_CHARS)))


def _new_keywords(topic: Topic, documents: Iterable[tuple[str, str, str]]) -> list[KeywordProposal]:
    """Each document is its address or file name, its title and its text."""
    documents = list(documents)
    texts = [_joined(title, text) for _, title, text in documents]
    sites = [site_of(name) if name.startswith(("http://", "https://")) else "" for name, _, _ in documents]
    proposals = propose_keywords(texts, sites, current_encoder(), f"{topic.name}. {topic.description}")
    known = {fold(spelling) for term in topic.terms() for spelling in (term.text, *term.aliases)}
    return [proposal for proposal in proposals if fold(proposal.text) not in known]


def keywords_from_decisions(topic: Topic) -> list[KeywordProposal]:
    """New subject keywords from approvals, and exclusion keywords from rejections."""
    approved = _texts(topic.resources.public()) + _example_texts(topic, on_topic=True)
    rejected = _texts(decided(topic).filter(status=Resource.Status.REJECTED)) + _example_texts(topic, on_topic=False)
    return propose_from_decisions(approved, rejected, topic.terms())


def rules_from_rejections(topic: Topic) -> list[RuleProposal]:
    """Sites, and then parts of addresses, that have brought only rejections. Duplicates are held against neither."""
    exclusions = Exclusions.of(topic)
    rejections = topic.resources.filter(status=Resource.Status.REJECTED).exclude(rejection=Resource.Rejection.DUPLICATE)
    rejected = [url for url in rejections.order_by("pk").values_list("url", flat=True) if not exclusions.match(url)]
    approved = list(topic.resources.public().values_list("url", flat=True))

    good_sites = {site.split(".", cut)[-1] for site in map(site_of, approved) for cut in range(site.count(".") + 1)}
    sites = _commonest(UrlRule.Kind.SITE, ((site_of(url), url) for url in rejected), good_sites)
    explained = {site.pattern for site in sites}
    good_parts = {part for url in approved for part in _parts(url)}
    pairs = ((part, url) for url in rejected if site_of(url) not in explained for part in _parts(url))
    # A part matches anywhere in an address, such as in its query.
    good_addresses = unquote("\n".join(approved)).lower()
    return sites + [
        one for one in _commonest(UrlRule.Kind.PART, pairs, good_parts) if one.pattern not in good_addresses
    ]


def _example_texts(topic: Topic, *, on_topic: bool) -> list[str]:
    latest = topic.examples.filter(on_topic=on_topic).order_by("-pk")
    return [_joined(*row) for row in latest.values_list("title", Left("text", MAX_TEXT_CHARS))[:MAX_TEXTS]]


def _texts(resources: QuerySet[Resource]) -> list[str]:
    ids = list(resources.order_by("-decided_at", "-pk").values_list("pk", flat=True)[:MAX_TEXTS])
    rows = resources.filter(pk__in=ids).values_list("title", Left("full_text__text", MAX_TEXT_CHARS), "synopsis")
    return [_joined(title, text or synopsis) for title, text, synopsis in rows]


def _joined(title: str, text: str) -> str:
    return text if text.startswith(title) else f"{title}\n{text}"


def _parts(url: str) -> set[str]:
    """The folders in its path, with their slashes, so that "/tag/" does not match "/heritage/". Dates are no use."""
    folders = unquote(urlsplit(url).path).lower().split("/")[1:-1]
    return {f"/{name}/" for name in folders if MIN_PART_CHARS <= len(name) <= MAX_PART_CHARS and not name[0].isdigit()}


def _commonest(kind: str, pairs: Iterable[tuple[str, str]], spared: set[str]) -> list[RuleProposal]:
    addresses = defaultdict(list)
    for pattern, url in pairs:
        addresses[pattern].append(url)
    proposals = [
        RuleProposal(kind, pattern, len(urls), urls[-1])
        for pattern, urls in addresses.items()
        if len(urls) >= MIN_REJECTIONS and pattern not in spared
    ]
    return sorted(proposals, key=lambda one: (-one.rejected, one.pattern))[:MAX_RULES]
