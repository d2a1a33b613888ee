"""Pools the key phrases of many texts, and ranks them by how well they mark the texts' common subject."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations

from canon.keywords import fold
from canon.plurals import singular
from crawler.judging.phrases import key_phrases
from crawler.judging.word_frequency import WordFrequencies
from crawler.judging.wordlists import word_list

MAX_CANDIDATES = 400
MIN_LIFT = 8.0  # how many times commoner than in ordinary language a phrase must be, in the texts that hold it
FULL_LIFT = 200.0  # more earns nothing: a very rare word is no better a keyword than a fairly rare one
PHRASE_RARITY = 5.0  # a phrase is taken to be this many times rarer than its rarest word
MAX_ENCLOSED_SHARE = 0.75  # a word that stands in one longer phrase more often than this gives way to the phrase
NAME_MERIT = 0.4  # what is always capitalised is a name or a label, which tends to recur by accident
GENERIC_MERIT = 0.3
MAX_ABBREVIATION_CHARS = 3
ABBREVIATION_SHARE = 1e-5  # of ordinary text; a short word that is commoner is a real one
FEW_TEXTS = 4  # with fewer, a phrase need not be in two of them


@dataclass(frozen=True, slots=True)
class PhraseCandidate:
    text: str
    mentions: Counter[int]  # by the index of each text that holds it
    lift: float  # how many times commoner it is in the texts than in ordinary language
    merit: float
    is_generic: bool = False  # documents on any subject use it, or it is an abbreviation that may mean anything
    is_name: bool = False  # the texts never write it in lower case


@dataclass(slots=True)
class _Tally:
    spellings: Counter[str] = field(default_factory=Counter)
    mentions: Counter[int] = field(default_factory=Counter)


def ranked_candidates(texts: Sequence[str]) -> list[PhraseCandidate]:
    """The phrases that recur and are not everyday ones, the best first."""
    everyday = WordFrequencies(" ".join(text[:500] for text in texts))
    lengths = [len(text.split()) for text in texts]
    candidates = []
    for tally in _recurring(_tallies(texts, everyday), len(texts)):
        phrase = tally.spellings.most_common(1)[0][0]
        words = phrase.split()
        ordinary = min(map(everyday.share, words)) / (PHRASE_RARITY if len(words) > 1 else 1)
        # Roots and logarithms, so that one text that is all about a word does not speak for the rest.
        share = (sum(math.sqrt(times / lengths[at]) for at, times in tally.mentions.items()) / len(texts)) ** 2
        lift = share / ordinary
        merit = sum(map(math.log1p, tally.mentions.values())) * math.log1p(min(lift, FULL_LIFT) / MIN_LIFT)
        if (
            lift >= MIN_LIFT * len(tally.mentions) / len(texts)
            and len(phrase) > 2
            and everyday.can_end_phrase(words[-1])
        ):
            is_generic = all({word, singular(word)} & word_list("generic_words") for word in words)
            is_generic |= len(phrase) <= MAX_ABBREVIATION_CHARS and ordinary < ABBREVIATION_SHARE
            is_generic |= len(words) == 1 and phrase[-1].isdigit()  # "float64" as often as "CO2"
            merit *= GENERIC_MERIT if is_generic else 1
            candidates.append(PhraseCandidate(phrase, tally.mentions, lift, merit, is_generic))
    best = sorted(candidates, key=lambda one: -one.merit)[:MAX_CANDIDATES]
    return sorted((_as_written(one, texts) for one in best), key=lambda one: -one.merit)


def _tallies(texts: Sequence[str], everyday: WordFrequencies) -> dict[str, _Tally]:
    """Every phrase and part of a phrase, by its fold: "old urban trees" is evidence for "urban tree" too."""
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    folded = cache(fold)
    for index, text in enumerate(texts):
        for phrase, times in Counter(key_phrases(text, everyday)).items():
            words = phrase.split()
            for start, end in combinations(range(len(words) + 1), 2):
                tally = tallies[" ".join(map(folded, words[start:end]))]
                tally.spellings[" ".join(words[start:end])] += times
                tally.mentions[index] += times
    return tallies


def _recurring(tallies: dict[str, _Tally], texts: int) -> list[_Tally]:
    min_texts = 1 if texts < FEW_TEXTS else max(2, texts // 20)
    recurring = {key: tally for key, tally in tallies.items() if key and len(tally.mentions) >= min_texts}
    enclosed = {
        part
        for key, tally in recurring.items()
        for part in (key.partition(" ")[2], key.rpartition(" ")[0])
        if part in recurring and tally.mentions.total() > MAX_ENCLOSED_SHARE * recurring[part].mentions.total()
    }
    return [tally for key, tally in recurring.items() if key not in enclosed]


def _as_written(candidate: PhraseCandidate, texts: Sequence[str]) -> PhraseCandidate:
    """With its capitals, and less merit, if the texts never write it in lower case."""
    pattern = rf"{re.escape(candidate.text)}\b"
    holders = [texts[at] for at, _ in candidate.mentions.most_common(10)]
    if any(re.search(rf"(?<![A-Za-z]){pattern}", text) for text in holders):
        return candidate
    written = re.search(rf"\b{pattern}", holders[0], re.IGNORECASE)
    text = written[0] if written else candidate.text
    return replace(candidate, text=text, merit=NAME_MERIT * candidate.merit, is_name=True)
