"""The judge of a topic that has no keywords yet: a sentence model compares each page with the topic's description."""

import math
from collections.abc import Sequence
from dataclasses import replace

from canon.encoder import Encoder
from canon.url_causes import UrlCause
from crawler.judging.assessment import Assessment, GateResult, Judge, Signal, Verdict
from crawler.judging.wordlists import word_list
from crawler.reading.document import Document

# In standard deviations of the page's likeness to other subjects, so that no model's own scale matters.
MIN_LEAD = 2.5
NEAR_LEAD = 1.5

LIKE = "It is like the topic's description."
UNLIKE = "It is too little like the topic's description, and the topic has no keywords yet."


class DescriptionJudge:
    """Stands before the usual judge, which would pass every page for want of keywords."""

    def __init__(self, usual: Judge, encoder: Encoder, description: str) -> None:
        self._usual, self._encoder = usual, encoder
        self._description = encoder.page("", description)
        self._others = encoder.phrases(sorted(word_list("other_subjects")))
        self.matcher = usual.matcher

    def glance(self, document: Document) -> GateResult:
        usual = self._usual.glance(document)
        return self._compare(document.title, document.text) if usual.passes else usual

    def assess(self, document: Document) -> Assessment:
        return self._revised(self._usual.assess(document), document.title, document.text, gated=True)

    def reconsider(self, title: str, text: str, signals: Sequence[Signal] = (), *, gated: bool = True) -> Assessment:
        return self._revised(self._usual.reconsider(title, text, signals, gated=gated), title, text, gated=gated)

    def _revised(self, usual: Assessment, title: str, text: str, *, gated: bool) -> Assessment:
        if usual.verdict != Verdict.QUEUE:
            return usual
        ours = self._compare(title, text)
        revised = replace(usual, reason=ours.reason, score=usual.score or ours.relevance)
        return (
            revised if ours.passes or not gated else replace(revised, verdict=Verdict.OFF_TOPIC, url_cause=ours.cause)
        )

    def _compare(self, title: str, text: str) -> GateResult:
        page = self._encoder.page(title, text)
        others = self._others @ page
        lead = float((self._description @ page - others.mean()) / (others.std() or 1))
        relevance = (1 + math.tanh((lead - MIN_LEAD) / 2)) / 2
        if lead >= MIN_LEAD:
            return GateResult(True, LIKE, relevance, cause=UrlCause.ON_TOPIC)
        return GateResult(False, UNLIKE, relevance, near_miss=lead >= NEAR_LEAD, cause=UrlCause.LACKS_KEYWORDS)
