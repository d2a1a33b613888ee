"""The judge of topics that collect pages and documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from canon.url_causes import UrlCause
from crawler.judging.assessment import AsideCause, Assessment, GateResult, Signal, TopicConfig, Verdict
from crawler.judging.gate import Gate
from crawler.judging.predict import Models
from crawler.reading.document import Document

LIKE_APPROVALS = "But it is very like the pages that were approved."


class DocumentJudge:
    def __init__(self, profile: TopicConfig) -> None:
        self._find_places = profile.find_places
        self._encoder = profile.encoder
        self._gate = Gate(profile)
        self._find = lru_cache(1)(self._gate.find)  # a page is assessed just after its glance, often on the same text
        self._models = Models(profile)
        self.matcher = self._gate.matcher

    def glance(self, document: Document) -> GateResult:
        return self._glance(document.title, document.text)

    def _glance(self, title: str, text: str) -> GateResult:
        glance = self._gate.decide(self._find(title, text))
        if glance.near_miss and glance.cause == UrlCause.LACKS_KEYWORDS and self._models.is_like_approvals(title, text):
            return GateResult(True, f"{glance.reason} {LIKE_APPROVALS}", glance.relevance, cause=UrlCause.ON_TOPIC)
        return glance

    def assess(self, document: Document) -> Assessment:
        assessment = self.reconsider(document.title, document.text)
        if document.not_a_resource:
            assessment = replace(
                assessment, verdict=Verdict.OFF_TOPIC, reason=document.not_a_resource, aside_cause=None
            )
        if self._encoder:
            page = document.title, document.text
            assessment = replace(
                assessment, vector=self._encoder.packed_page(*page), vector_key=self._encoder.page_key(*page)
            )
        if not self._find_places:
            return assessment
        from crawler.judging.places import locate

        return replace(assessment, place=locate(document))

    def reconsider(self, title: str, text: str, signals: Sequence[Signal] = (), *, gated: bool = True) -> Assessment:
        found = self._find(title, text)
        glance = self._glance(title, text)
        opinion = self._models.opinion(title, text, found.relevance)
        verdict, reason, cause = Verdict.QUEUE, glance.reason, None
        if gated and not glance.passes:
            verdict = Verdict.OFF_TOPIC
        elif gated and found.excluded:
            verdict, cause = Verdict.ASIDE, AsideCause.EXCLUSION_KEYWORD
        elif opinion.aside_cause:
            verdict, reason, cause = Verdict.ASIDE, opinion.objection, opinion.aside_cause
        assessment = Assessment(verdict, reason, opinion.score, cause, found.keywords, opinion.categories)
        url_cause = glance.cause if verdict == Verdict.OFF_TOPIC else UrlCause.ON_TOPIC
        return replace(assessment, weighty_terms=opinion.weighty_terms, url_cause=url_cause)
