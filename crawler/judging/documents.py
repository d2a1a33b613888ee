"""The judge of topics that collect pages and documents."""

from canon.keywords import Matcher, Term
from crawler.judging.assessment import AsideCause, Assessment, Glance, Profile, Verdict
from crawler.judging.gate import Gate
from crawler.reading.document import Document


class DocumentJudge:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._gate = Gate(profile)
        self.matcher = self._gate.matcher
        self._subjects = {s.slug: Matcher(map(Term, (s.name, *s.keywords))) for s in profile.subjects}

    def glance(self, document: Document) -> Glance:
        return self._gate.decide(self._gate.find(document.title, document.text))

    def assess(self, document: Document) -> Assessment:
        found = self._gate.find(document.title, document.text)
        glance = self._gate.decide(found)
        verdict, reason, cause = Verdict.QUEUE, glance.reason, None
        if not glance.passes or document.not_a_resource:
            verdict, reason = Verdict.OFF_TOPIC, document.not_a_resource or reason
        elif found.excluded:
            verdict, cause = Verdict.ASIDE, AsideCause.EXCLUSION_KEYWORD
        hits = {slug: matcher.count(document.text).total() for slug, matcher in self._subjects.items()}
        categories = tuple(sorted(filter(hits.get, hits), key=lambda slug: -hits[slug])[:2])
        place = None
        if self._profile.find_places:
            from crawler.judging.places import locate

            place = locate(document)
        return Assessment(verdict, reason, found.relevance, cause, found.keywords, categories, place=place)
