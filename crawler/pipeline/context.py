"""What a worker keeps in memory: its means of fetching and reading, and each topic that it serves."""

from contextlib import closing
from datetime import datetime
from functools import cached_property, lru_cache
from threading import Thread

from django.conf import settings
from django.db import connection

from canon.keywords import Role
from canon.proxy import proxy_url
from catalog.landmarks import prepare_gazetteer
from catalog.models import Category, Topic
from catalog.search.semantic.model import current_encoder
from crawler.control.described import goes_by_description
from crawler.fetching.browser.pool import BrowsingFetcher
from crawler.fetching.client import Fetcher
from crawler.fetching.transport import Transport
from crawler.frontier.enqueue import Enqueuer
from crawler.frontier.rendering import has_browser
from crawler.frontier.url_rules import Exclusions
from crawler.judging.assessment import Arrays, Judge
from crawler.judging.by_description import DescriptionJudge
from crawler.judging.learned import words
from crawler.judging.learned.words import ApprovedWords
from crawler.judging.links.likeness import LinkEncoder
from crawler.judging.links.model import LinkModel
from crawler.judging.registry import judge_for
from crawler.judging.webcams.judge import before_any_look
from crawler.models import Crawl, TrainedModel
from crawler.pipeline.profiles import profile_of
from crawler.reading.reader import Reader

LINK_MODEL = "links"
MAX_LOOK_SECONDS = 15
MAX_DESCRIPTION_CHARS = 250  # so that the model also reads some keywords
CACHED_TOPICS = 4


def new_fetcher() -> Transport:
    """The one place that chooses how pages are fetched, for crawls, inspections, revisits and link checks."""
    if has_browser():
        return BrowsingFetcher(settings.KB_BROWSER, settings.KB_CONTACT_URL, settings.KB_ALLOWED_NETWORKS, proxy_url())
    return Fetcher(settings.KB_CONTACT_URL, settings.KB_ALLOWED_NETWORKS, proxy_url=proxy_url())


def new_camera_fetcher() -> Fetcher:
    return Fetcher(
        settings.KB_CONTACT_URL, settings.KB_ALLOWED_NETWORKS, max_seconds=MAX_LOOK_SECONDS, proxy_url=proxy_url()
    )


def new_reader(*, ocr: bool = False) -> Reader:
    return Reader(settings.KB_TIKA_URL, settings.KB_GROBID_URL, ocr=ocr)


def approved_words(topic: Topic) -> ApprovedWords:
    """They change far less often than the link model, which needs them each time."""
    stored = TrainedModel.objects.filter(topic=topic, name=words.NAME)
    return _approved_words(topic.pk, stored.values_list("trained_at", flat=True).first())


@lru_cache(CACHED_TOPICS)
def _approved_words(topic_id: int, _trained_at: datetime | None) -> ApprovedWords:
    return ApprovedWords(_arrays(topic_id, words.NAME))


def _arrays(topic_id: int, name: str) -> Arrays | None:
    stored = TrainedModel.objects.filter(topic=topic_id, name=name).first()
    return stored.arrays() if stored else None


class TopicContext:
    """A topic as it stood at one revision."""

    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        self.exclusions = Exclusions.of(topic)
        self.fetched: set[str] = set()  # some of the addresses that have been read, and are linked to again
        self.sampled: set[str] = set()  # origins and addresses that are wanted for sites' profiles
        self._link_model = LinkModel(None, ApprovedWords())
        self._links_version = 0

    @property
    def is_ready(self) -> bool:
        """False while the gazetteer is indexed, which no lease and no other topic should wait for."""
        return not self.topic.find_places or not self._indexing.is_alive()

    @cached_property
    def _indexing(self) -> Thread:
        def prepare() -> None:
            with closing(connection):
                prepare_gazetteer()

        thread = Thread(target=prepare, name="gazetteer", daemon=True)
        thread.start()
        return thread

    @cached_property
    def judge(self) -> Judge:
        if self.topic.find_places:
            prepare_gazetteer()
        profile = profile_of(self.topic)
        usual = before_any_look(judge_for(profile))
        if profile.encoder and goes_by_description(self.topic):
            return DescriptionJudge(usual, profile.encoder, f"{self.topic.name}. {self.topic.description}")
        return usual

    @cached_property
    def categories(self) -> dict[str, Category]:
        return {category.slug: category for category in self.topic.categories.all()}

    @cached_property
    def has_take_all(self) -> bool:
        return self.topic.sources.filter(take_all=True).exists()

    @cached_property
    def link_encoder(self) -> LinkEncoder | None:
        """None without a sentence model. It may load one, so hold no lock."""
        topic = self.topic
        if not (topic.traits.is_bibliographic and (encoder := current_encoder())):
            return None
        keywords = [term.text for role in (Role.CORE, Role.SUBJECT) for term in topic.terms() if term.role is role]
        description = topic.description[:MAX_DESCRIPTION_CHARS]
        return LinkEncoder(encoder, f"{topic.name}: {description} {', '.join(keywords)}")

    def link_model(self, crawl: Crawl) -> LinkModel:
        """The latest, which changes more often than the rest."""
        if crawl.links_version != self._links_version:
            self._link_model = LinkModel(_arrays(self.topic.pk, LINK_MODEL), approved_words(self.topic))
            self._links_version = crawl.links_version
        return self._link_model

    def growth(self, crawl: Crawl) -> Enqueuer:
        return Enqueuer(self.topic, self.exclusions, self.link_model(crawl), self.fetched)
