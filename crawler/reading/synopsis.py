"""Chooses the few sentences that stand for a document."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from crawler.reading.document import Document
from crawler.reading.sentences import sentences
from crawler.reading.site_profile import SiteProfile
from crawler.reading.text import ends_sentence, word_count
from crawler.reading.wordlists import pattern

MIN_SENTENCES = 2
MAX_SENTENCES = 4

_ENOUGH_CHARS = 600
_SEARCHED_CHARS = 40_000
_COMPARED_CHARS = 40
_PARAGRAPH_CHARS = 1500
_OPENING_SENTENCES = 8
_OTHER_PARAGRAPHS = 3
_WEIGHED_PARAGRAPHS = 30
_SENTENCE_WORDS = range(5, 71)
_MAX_WEIGHT = 3
_FORMULA_REPEATS = 3
_FOOTNOTE = re.compile(r" ?\[(?:\d[\d,–\- ]{0,20}|citation needed)\]")
_NOT_PROSE = re.compile(
    r"[{}|©@\\]|https?://|www\.|doi:|>>>| = |==|\.{4}|\. \. \.|\(\d{4}\)\.|\bpp?\. ?\d|\d\(\d+\)[:,]"
)
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) ")
_CALL = re.compile(r"\b([a-z]+)\.\w+\(")
_SPACED_OUT = re.compile(r"(?<=\() | (?=[,.;)](?: |$))")


def synopsis(document: Document, weigh: Callable[[str], float]) -> str:
    """The abstract, or else whole sentences in their order. `weigh` tells how much a text says about the topic."""
    if document.abstract:
        return document.abstract
    candidates = _candidates(document.prose or document.text, document, weigh)
    if len(candidates) < MIN_SENTENCES:
        others = [*_whole_sentences(document.description, document), *_lead_in(document)]
        others += _candidates(document.text, document, weigh) if document.prose else []
        candidates = list(dict.fromkeys([*candidates, *others]))[:MIN_SENTENCES]
    # An epigraph or a lone question does not describe the work.
    candidates = (
        [each for each in candidates if each[0] not in '"“‘«'] if len(candidates) > MIN_SENTENCES else candidates
    )
    if all(each.endswith("?") or each[0] in '"“‘«' for each in candidates):
        return ""
    scores = [_score(sentence, place, weigh(sentence)) for place, sentence in enumerate(candidates)]
    chosen: list[int] = []
    for place in sorted(range(len(candidates)), key=lambda place: -scores[place]):
        length = sum(len(candidates[other]) for other in [*chosen, place])
        if len(chosen) >= MIN_SENTENCES and (
            len(chosen) == MAX_SENTENCES or length > _ENOUGH_CHARS or scores[place] < 1
        ):
            break
        chosen.append(place)
    return " ".join(candidates[place] for place in sorted(chosen))


def own_synopsis(chosen: str, document: Document, profile: SiteProfile, weigh: Callable[[str], float]) -> str:
    """Once the site is known, a synopsis drops what many pages say, and opens with a blurb that is its own."""
    lines = document.text[:_SEARCHED_CHARS].split("\n")
    repeated = [line for line in (*lines, document.description) if profile.repeats_line(line)]
    openings = [sentence[:_COMPARED_CHARS] for sentence in _BETWEEN_SENTENCES.split(chosen) if len(sentence) > 20]
    if any(opening in line for line in repeated for opening in openings):
        text = "\n".join(line for line in lines if line not in repeated)
        description = "" if document.description in repeated else document.description
        chosen = synopsis(replace(document, text=text, prose="", abstract="", description=description), weigh)
    blurb = document.description
    is_new = blurb[:_COMPARED_CHARS] not in chosen and not any(opening in blurb for opening in openings)
    if document.abstract or not (is_new and ends_sentence(blurb) and profile.is_unique_line(blurb)):
        return chosen
    if " ".join(_whole_sentences(blurb, document)) != blurb:
        return chosen
    return " ".join(filter(None, [blurb, *sentences(chosen)[:MIN_SENTENCES]]))


def _score(sentence: str, place: int, weight: float) -> float:
    """A work's first sentence usually says what it is, and one that leans on another reads badly alone."""
    earliness = 2 * _MAX_WEIGHT if place == 0 else 1.5 / place
    leans = place > 1 and pattern("synopsis", "leaning", r"(?:{})\b").match(sentence)
    return min(weight, _MAX_WEIGHT) + earliness - 1.5 * bool(leans) - (len(sentence) > 300) - sentence.endswith("?")


def _candidates(text: str, document: Document, weigh: Callable[[str], float]) -> list[str]:
    """The opening sentences, and those of the few later paragraphs that say most. Splitting all would be dear."""
    paragraphs = _paragraphs(text)
    found: list[str] = []
    for paragraph in paragraphs:
        found += _whole_sentences(paragraph, document)
        if len(found) >= _OPENING_SENTENCES:
            break
    later = list(paragraphs)
    later = later[:: len(later) // _WEIGHED_PARAGRAPHS + 1]
    if sum(weigh(sentence) > 0 for sentence in found) < MAX_SENTENCES:
        weights = [weigh(paragraph) for paragraph in later]
        best = sorted(range(len(later)), key=lambda place: -weights[place])[:_OTHER_PARAGRAPHS]
        for place in sorted(best):
            found += _whole_sentences(later[place], document) if weights[place] else ()
    # What a text says again and again is a formula, unless it says nothing else.
    return [sentence for sentence in dict.fromkeys(found) if text.count(sentence) < _FORMULA_REPEATS] or found[:1]


def _lead_in(document: Document) -> Iterator[str]:
    """The sentence that introduces a list, on a page that is little but the list."""
    for line in (document.prose or document.text).split("\n", _OTHER_PARAGRAPHS)[:_OTHER_PARAGRAPHS]:
        if line.endswith(":"):
            yield from _whole_sentences(line[:-1] + ".", document)


def _paragraphs(text: str) -> Iterator[str]:
    """The lines that may hold sentences, as far as the references."""
    seen = 0
    for line in text[:_SEARCHED_CHARS].split("\n"):
        if seen > 1 and len(line) < 30 and pattern("headings", "references", r"[\d. ]*(?:{}):?").fullmatch(line):
            return
        if (ends_sentence(line) or ". " in line or ".[" in line) and not _is_aside(line):
            seen += 1
            yield line


def _whole_sentences(paragraph: str, document: Document) -> Iterator[str]:
    found = sentences(_FOOTNOTE.sub("", paragraph[:_PARAGRAPH_CHARS]))
    for sentence in found[:-1] if len(paragraph) > _PARAGRAPH_CHARS else found:
        is_about_the_work = not _is_aside(sentence) and not pattern("synopsis", "boilerplate").search(sentence)
        if is_about_the_work and sentence != document.title and _is_whole(sentence, document):
            yield _SPACED_OUT.sub("", sentence)


def _is_aside(text: str) -> bool:
    return bool(pattern("synopsis", "aside", "(?:{})").match(text))


def _is_whole(sentence: str, document: Document) -> bool:
    opening = sentence.lstrip("\"“‘'¿¡«")[:1]
    if not opening.isalnum() or not ends_sentence(sentence) or word_count(sentence) not in _SENTENCE_WORDS:
        return False
    words = sentence.split()
    # Titles, names and references have few words in lower case; a name in code, as in "os.path is", may open one.
    is_running_text = sum(not word[0].isupper() and word[0].isalpha() for word in words) >= 0.35 * len(words)
    is_fragment = opening.islower() and words[0].rstrip(",;").isalpha() and words[0].islower()
    is_fragment = is_fragment and not _is_name(words[0], document)
    is_balanced = sentence.count("(") == sentence.count(")") and sentence.count("“") == sentence.count("”")
    return is_running_text and is_balanced and not is_fragment and not _NOT_PROSE.search(sentence)


def _is_name(word: str, document: Document) -> bool:
    """A word in lower case may open a sentence if it opens the title, or is used in code, as in "asyncio.run()"."""
    return word == document.title.partition(" ")[0] or word in _called_on(document.text[:_SEARCHED_CHARS])


@lru_cache(maxsize=1)
def _called_on(text: str) -> frozenset[str]:
    return frozenset(_CALL.findall(text))
