"""The keyword gate: whether a text has enough of a topic's keywords to be worth a closer look."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from canon.keywords import Matcher, Role, Term
from canon.url_causes import UrlCause
from crawler.judging.assessment import GateResult, TopicConfig
from crawler.judging.keyword_score import aboutness

RICH_MENTIONS = 3  # core keywords that a page needs, and more than its exclusion keywords, to be kept in spite of them
MAX_NAMED_KEYWORDS = 4


@dataclass(frozen=True, slots=True)
class KeywordCounts:
    """The keywords of a text, by role."""

    core: Counter[Term]
    subject: Counter[Term]
    excluded: Counter[Term]
    relevance: float  # 0 to 1: its score until there are decisions, and what its links inherit
    only_inside: int = 0  # how many of the core keywords stand only inside subject keywords

    @property
    def keywords(self) -> tuple[tuple[str, int], ...]:
        return tuple((term.text, count) for term, count in (self.core + self.subject).most_common())

    @property
    def is_rich(self) -> bool:
        return self.core.total() >= max(RICH_MENTIONS, self.excluded.total() + 1)


class Gate:
    def __init__(self, profile: TopicConfig) -> None:
        self.matcher = Matcher(profile.terms)
        roles = Counter(term.role for term in self.matcher.terms)
        self._min_core = min(profile.min_core, roles[Role.CORE])
        self._min_keywords = min(self._min_core + profile.min_further, roles[Role.CORE] + roles[Role.SUBJECT])

    def find(self, title: str, text: str) -> KeywordCounts:
        title_alone, title_inside = self.matcher.count_apart(title)
        alone, inside = self.matcher.count_apart(text)
        in_title, counts = title_alone + title_inside, alone + inside
        if not text.startswith(title):  # the main text often opens with the title, which is still only one mention
            counts += in_title
        by_role: dict[Role, Counter[Term]] = {role: Counter() for role in Role}
        for term, count in (counts | in_title).items():
            by_role[term.role][term] = count
        core, subject = by_role[Role.CORE], by_role[Role.SUBJECT]
        relevance = aboutness(title, text, core + subject, self.matcher)
        only_inside = sum(term not in alone and term not in title_alone for term in core)
        return KeywordCounts(core, subject, by_role[Role.EXCLUDE], relevance, only_inside)

    def decide(self, found: KeywordCounts) -> GateResult:
        shortfall = self._shortfall(found)
        if found.excluded and (shortfall or not found.is_rich):
            return GateResult(
                False,
                f"It has {named('exclusion', found.excluded)}. {shortfall}".strip(),
                0.0,
                near_miss=not shortfall,
                cause=UrlCause.EXCLUSION_KEYWORD,
                exclusion_keywords=tuple(term.text for term in found.excluded),
            )
        if shortfall:
            near_miss = bool(found.core) or len(found.subject) >= self._min_keywords
            return GateResult(False, shortfall, found.relevance, near_miss=near_miss, cause=UrlCause.LACKS_KEYWORDS)
        if found.excluded:
            reason = f"It has {named('exclusion', found.excluded)}, but is rich in {named('core', found.core)}."
            return GateResult(True, reason, found.relevance, cause=UrlCause.ON_TOPIC)
        return GateResult(True, f"It has {_described(found)}.", found.relevance, cause=UrlCause.ON_TOPIC)

    def _shortfall(self, found: KeywordCounts) -> str:
        """Why these keywords are too few, or nothing if they are enough."""
        # A core keyword inside a phrase meets the need for core keywords, but is not a further keyword beside it.
        cores = max(len(found.core) - found.only_inside, min(len(found.core), self._min_core))
        distinct = cores + len(found.subject)
        if len(found.core) >= self._min_core and distinct >= self._min_keywords:
            return ""
        if not distinct:
            return "It has none of the topic's keywords."
        if not found.core and self._min_core:
            return f"It has {_described(found)}, but no core keyword."
        if len(found.core) < self._min_core:
            return f"It has {_described(found)}, but needs {self._min_core} different core keywords."
        once = " A phrase and the core keyword inside it count as one." if cores < len(found.core) else ""
        return f"It has only {_described(found)}, and needs {self._min_keywords} different keywords.{once}"


def named(kind: str, counts: Counter[Term]) -> str:
    """Such as: the core keywords “urban wood” and “urban forest”."""
    names = [f"“{term.text}”" for term, _ in counts.most_common(MAX_NAMED_KEYWORDS)]
    if len(counts) > len(names):
        names.append(f"{len(counts) - len(names)} more")
    return f"the {kind} keyword{'s' if len(counts) > 1 else ''} {_listed(names)}"


def _described(found: KeywordCounts) -> str:
    kinds = [named(kind, counts) for kind, counts in (("core", found.core), ("subject", found.subject)) if counts]
    return ", with ".join(kinds) or "none of the topic's keywords, and needs none"


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
