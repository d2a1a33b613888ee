"""The judge of topics that collect pages and documents."""

from canon.places.place import Place
from crawler.judging.assessment import AsideCause, Assessment, Glance, Profile, Verdict
from crawler.judging.gate import Gate
from crawler.judging.opinions import Models
from crawler.reading.document import Document


class DocumentJudge:
    def __init__(self, profile: Profile) -> None:
        self._find_places = profile.find_places
        self._gate = Gate(profile)
        self._models = Models(profile)
        self.matcher = self._gate.matcher

    def glance(self, document: Document) -> Glance:
        return self._gate.decide(self._gate.find(document.title, document.text))

    def assess(self, document: Document) -> Assessment:
        found = self._gate.find(document.title, document.text)
        glance = self._gate.decide(found)
        opinion = self._models.opinion(document.title, document.text, found.relevance)
        verdict, reason, cause = Verdict.QUEUE, glance.reason, None
        if not glance.passes or document.not_a_resource:
            verdict, reason = Verdict.OFF_TOPIC, document.not_a_resource or reason
        elif found.excluded:
            verdict, cause = Verdict.ASIDE, AsideCause.EXCLUSION_KEYWORD
        elif opinion.aside_cause:
            verdict, reason, cause = Verdict.ASIDE, opinion.objection, opinion.aside_cause
        return Assessment(
            verdict=verdict,
            reason=reason,
            score=opinion.score,
            aside_cause=cause,
            keywords=found.keywords,
            categories=opinion.categories,
            weighty_terms=opinion.weighty_terms,
            place=self._place(document),
        )

    def _place(self, document: Document) -> Place | None:
        if not self._find_places:
            return None
        from crawler.judging.places import locate

        return locate(document)
