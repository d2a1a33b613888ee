"""Keywords proposed from example documents, and from what moderators approved and rejected.

This module is slow to import.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from canon.keywords import Matcher, Role, Term, fold
from crawler.judging.phrase_ranking import PhraseCandidate, ranked_candidates
from crawler.judging.phrases import MAX_TEXT_CHARS
from crawler.reading.sentences import sentences

MAX_TEXTS = 300  # of each kind; more would add time and change little
MAX_CORE = 6
MIN_CORE = 3
MAX_SUBJECT = 40
MAX_EXCLUSIONS = 20
MAX_SAMPLE_CHARS = 240
SAMPLE_LINES = 5

MIN_CORE_LIFT = 20.0  # how many times commoner than in ordinary language a core keyword must be
MIN_CORE_MERIT = 0.4  # beside the best candidate's
MIN_DECISIONS = 3  # of each kind, before exclusions are proposed; and the rejections that must hold each


@dataclass(frozen=True, slots=True)
class KeywordProposal:
    text: str
    role: Role
    documents: int  # how many of the texts hold it
    count: int  # how often it occurs in them
    sample: str  # a sentence that holds it


def propose_keywords(texts: Sequence[str]) -> list[KeywordProposal]:
    """Core keywords, which most of the texts hold, and then subject keywords; the best of each first."""
    texts = _usable(texts)
    ranked = ranked_candidates(texts)
    common = [one for one in ranked if 2 * len(one.mentions) >= len(texts) and one.lift >= MIN_CORE_LIFT]
    core = [one for one in common[:MAX_CORE] if one.merit >= MIN_CORE_MERIT * ranked[0].merit]
    # Examples may have little in common, and a topic cannot do without core keywords.
    core += [one for one in ranked if one not in core][: max(0, MIN_CORE - len(core))]
    subject = [one for one in ranked if one not in core][:MAX_SUBJECT]
    return _proposals(core, Role.CORE, texts) + _proposals(subject, Role.SUBJECT, texts)


def propose_from_decisions(
    approved: Sequence[str], rejected: Sequence[str], known: Iterable[Term]
) -> list[KeywordProposal]:
    """New subject keywords that mark the approved texts, then exclusions that no approved text holds."""
    taken = {fold(spelling) for term in known for spelling in (term.text, *term.aliases)}
    good, bad = _usable(approved), _usable(rejected)
    new = [one for one in ranked_candidates(good) if fold(one.text) not in taken][: 5 * MAX_SUBJECT]
    in_bad = _holders(new, bad)
    new = [one for one in new if 2 * in_bad[one.text] * len(good) <= len(one.mentions) * len(bad)]
    proposals = _proposals(new[:MAX_SUBJECT], Role.SUBJECT, good)
    if len(good) < MIN_DECISIONS:
        return proposals
    exclusions = [
        one for one in ranked_candidates(bad) if len(one.mentions) >= MIN_DECISIONS and fold(one.text) not in taken
    ]
    in_good = _holders(exclusions, approved)
    exclusions = [one for one in exclusions if not in_good[one.text]]
    return proposals + _proposals(exclusions[:MAX_EXCLUSIONS], Role.EXCLUDE, bad)


def _usable(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(text[:MAX_TEXT_CHARS] for text in texts if text.strip()))[:MAX_TEXTS]


def _holders(candidates: Sequence[PhraseCandidate], texts: Sequence[str]) -> Counter[str]:
    """How many texts hold each candidate. One matcher for each length, so that no phrase hides a word inside it."""
    by_length = defaultdict(list)
    for candidate in candidates:
        by_length[len(fold(candidate.text).split())].append(Term(candidate.text))
    matchers = map(Matcher, by_length.values())
    return Counter(term.text for matcher in matchers for text in texts for term in matcher.count(text))


def _proposals(candidates: Sequence[PhraseCandidate], role: Role, texts: Sequence[str]) -> list[KeywordProposal]:
    return [
        KeywordProposal(one.text, role, len(one.mentions), one.mentions.total(), _sample(one, texts))
        for one in candidates
    ]


def _sample(candidate: PhraseCandidate, texts: Sequence[str]) -> str:
    """A whole short sentence if there is one, from the text that uses the phrase most."""
    matcher = Matcher([Term(candidate.text)])
    lines = filter(matcher.count, texts[candidate.mentions.most_common(1)[0][0]].splitlines())
    holding = [one for line in islice(lines, SAMPLE_LINES) for one in sentences(line) if matcher.count(one)]
    whole = next((one for one in holding if one.endswith(".") and len(one) <= MAX_SAMPLE_CHARS), "")
    if whole or not holding:
        return whole
    start = max(0, matcher.spans(holding[0])[0].start - MAX_SAMPLE_CHARS // 2)
    end = start + MAX_SAMPLE_CHARS
    return "…" * (start > 0) + holding[0][start:end] + "…" * (end < len(holding[0]))
