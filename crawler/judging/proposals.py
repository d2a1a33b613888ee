"""Keywords proposed from example documents, and from what moderators approved and rejected.

This module is slow to import.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from canon.encoder import Encoder, unit
from canon.keywords import Matcher, Role, Term, fold
from crawler.judging.phrase_ranking import PhraseCandidate, ranked_candidates
from crawler.judging.phrases import MAX_TEXT_CHARS
from crawler.judging.running_text import running_texts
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
MAX_SURE_SUBJECT = 15
MIN_SURE_SHARE = 0.25  # of the texts hold a single word that is sure
MIN_SURE_TEXTS = 3
MIN_SURE_MENTIONS = 3  # in each text that holds it, on average
MIN_RUNNING_SHARE = 0.4
MIN_SITES = 3  # with fewer, what one site says cannot be told from what the subject is
MAX_ENCODED_TEXTS = 40
MIN_DECISIONS = 3  # of each kind, before exclusions are proposed; and the rejections that must hold each


@dataclass(frozen=True, slots=True)
class KeywordProposal:
    text: str
    role: Role
    documents: int  # how many of the texts hold it
    count: int  # how often it occurs in them
    sample: str  # a sentence that holds it
    is_sure: bool = False  # it comes ticked


def propose_keywords(
    texts: Sequence[str], sites: Sequence[str] = (), encoder: Encoder | None = None, description: str = ""
) -> list[KeywordProposal]:
    """Core keywords, which most of the texts hold, and then subject keywords; the best of each first.

    `sites` names each text's site, or is "" for a file. With an encoder, a sure keyword is also close in meaning to the
    texts and to the topic's description.
    """
    site_of = dict(zip((text[:MAX_TEXT_CHARS] for text in texts), sites, strict=False))
    given = _distinct(texts)
    texts, sites = running_texts(given), [site_of.get(text, "") for text in given]
    ranked = [one for one in _without_code(ranked_candidates(texts), given) if not _belongs_to_one_site(one, sites)]
    if not ranked:
        return []
    best = ranked[: MAX_CORE + MAX_SUBJECT]
    fitting = _closest(best, texts, encoder, description) if encoder else best
    core = _core([one for one in fitting if not one.is_generic], len(texts))
    subject = [one for one in ranked if one not in core][:MAX_SUBJECT]
    sure = [one for one in subject if one in fitting and _is_sure(one, len(texts))][:MAX_SURE_SUBJECT]
    proposals = _proposals(core, Role.CORE, texts) + _proposals(subject, Role.SUBJECT, texts)
    sure += [one for one in core if one is core[0] or _is_common(one, len(texts)) or _is_sure(one, len(texts))]
    ticked = {one.text for one in sure}
    return [replace(one, is_sure=one.text in ticked) for one in proposals]


def _core(ranked: Sequence[PhraseCandidate], texts: int) -> list[PhraseCandidate]:
    common = [one for one in ranked if _is_common(one, texts)]
    core = [one for one in common[:MAX_CORE] if one.merit >= MIN_CORE_MERIT * ranked[0].merit]
    # Examples may have little in common, and a topic cannot do without core keywords.
    return core + [one for one in ranked if one not in core][: max(0, MIN_CORE - len(core))]


def _is_common(candidate: PhraseCandidate, texts: int) -> bool:
    return 2 * len(candidate.mentions) >= texts and candidate.lift >= MIN_CORE_LIFT


def _is_sure(candidate: PhraseCandidate, texts: int) -> bool:
    """A single word has more meanings than a phrase, so it must be in more texts, and be dwelt on there."""
    holders = len(candidate.mentions)
    if candidate.is_generic or candidate.is_name or holders < min(texts, MIN_SURE_TEXTS):
        return False
    is_dwelt_on = candidate.mentions.total() >= MIN_SURE_MENTIONS * holders and candidate.lift >= MIN_CORE_LIFT
    return " " in candidate.text or (is_dwelt_on and holders >= MIN_SURE_SHARE * texts)


def _without_code(candidates: Sequence[PhraseCandidate], whole_texts: Sequence[str]) -> list[PhraseCandidate]:
    """A word that is mostly met outside the running text is code, though the author sometimes speaks of it."""
    counts = Counter(word for text in whole_texts for word in re.findall(r"\w+", text.lower()))
    return [one for one in candidates if one.mentions.total() >= MIN_RUNNING_SHARE * counts[one.text.lower()]]


def _belongs_to_one_site(candidate: PhraseCandidate, sites: Sequence[str]) -> bool:
    """A name that only one site uses, or any such phrase if the other sites have enough texts to have used it too."""
    holders = {sites[at] for at in candidate.mentions}
    if len(holders) > 1 or not (site := holders.pop()):
        return False
    return candidate.is_name or (len(set(sites)) >= MIN_SITES and 2 * sites.count(site) <= len(sites))


def _closest(
    candidates: Sequence[PhraseCandidate], texts: Sequence[str], encoder: Encoder, description: str
) -> list[PhraseCandidate]:
    """Those that are closer than the average to what the texts and the description are about, in the same order."""
    subject = unit(np.mean([encoder.page("", text) for text in texts[:MAX_ENCODED_TEXTS]], axis=0))
    if description:
        subject = subject + encoder.page("", description)
    likenesses = encoder.phrases([one.text for one in candidates]) @ subject
    return [one for one, likeness in zip(candidates, likenesses, strict=True) if likeness >= likenesses.mean()]


def propose_from_decisions(
    approved: Sequence[str], rejected: Sequence[str], known: Iterable[Term]
) -> list[KeywordProposal]:
    """New subject keywords that mark the approved texts, then exclusions that no approved text holds."""
    taken = {fold(spelling) for term in known for spelling in (term.text, *term.aliases)}
    good, bad = running_texts(_distinct(approved)), _distinct(rejected)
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


def _distinct(texts: Sequence[str]) -> list[str]:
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
