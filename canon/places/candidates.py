"""How likely a name is to mean a place, before the other names around it are heard.

Scores are in powers of ten of population: a town of 10,000 under its own name, in a title, scores 4.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import log10

from canon.data_files import read_words
from canon.places.entries import GazetteerEntry, Kind, Naming
from canon.places.gazetteer import Gazetteer
from canon.places.mentions import Mention, Word
from canon.places.names import DATA, word_list

SMALLEST_POPULATION = 500
CITY_POPULATION = 250_000
COUNTRY_SCORE = 7.5
ABBREVIATION_SCORE = 2.0
DISTRICT_DOUBT = 0.8
OTHER_NAME_DOUBT = 1.3
CITY_OTHER_NAME_DOUBT = 0.8
PLAIN_WORDS_DOUBT = 4.0
WORD_DOUBT = 1.4  # for each tenfold that a plain word is commoner than a rare one
RARE_PER_MILLION = 0.33
COMMON_PER_MILLION = 30
SHORT_NAME_DOUBT = 1.0
STREET_DOUBT = 1.5
NESTED_DOUBT = 2.5
LONG_NAME_BONUS = 0.6
PREPOSITION_BONUS = 0.5
ALONE_BONUS = 0.8
AFTER_COMMA_BONUS = 1.0
QUALIFIED_BONUS = 1.0
SUBJECT_BONUS = 0.6  # beside a word such as "webcam" or "weather", wherever on the page
CROWDED_DOUBT = 0.4
RENOWN_BONUS = 1.2  # for each tenfold of a town's names in other languages
USUAL_RENOWN = 20
MAX_RENOWN_DOUBT = 0.2
FEWER_PAGES_DOUBT = 0.8
TAKEN_NAME_DOUBT = 0.6  # on a former or foreign name that is another place's own
DISTINCTIVE_BONUS = 0.9  # in a title, for a long name that is no word and that one place has to itself
DISTINCTIVE_CHARS = 6

PREPOSITIONS = frozenset({"in", "near", "at", "from", "over", "bei", "a", "en", "em", "w", "v", "i"})


@dataclass(frozen=True, slots=True)
class PlaceCandidate:
    mention: Mention
    entry: GazetteerEntry
    naming: Naming
    score: float
    is_ordinary: bool  # the name is also a plain word
    share: float = 1.0  # the chance that the name means this place or one close by, if it means any

    @property
    def is_area(self) -> bool:
        return self.entry.kind <= Kind.REGION


def candidates_for(mention: Mention, gazetteer: Gazetteer) -> Iterator[PlaceCandidate]:
    ordinariness = _ordinariness(mention, gazetteer)
    context = _context(mention) - ordinariness - mention.passage.doubt
    first = mention.words[mention.start].text
    is_initials = len(mention.key) <= 3 and first.isupper() and not mention.passage.text.isupper()
    own = {(entry.country, entry.region) for entry, naming in mention.meanings if naming is Naming.OWN}
    is_unique = len(own or {(entry.country, entry.region) for entry, _ in mention.meanings}) == 1
    if is_unique and len(mention.key) >= DISTINCTIVE_CHARS and ordinariness < 0.1 and not mention.passage.doubt:
        context += DISTINCTIVE_BONUS
    for entry, naming in mention.meanings:
        if mention.is_nested and (entry.kind <= Kind.DISTRICT or naming is not Naming.OWN):
            continue
        if is_initials and entry.kind in (Kind.DISTRICT, Kind.TOWN):
            continue
        if naming is Naming.ABBREVIATION:
            # Americans abbreviate their states far more than anyone else does.
            score = ABBREVIATION_SCORE - mention.passage.doubt + 0.1 * (entry.country == "US")
        else:
            is_taken = own and naming is Naming.OTHER and entry.kind == Kind.TOWN
            score = _fame(entry, naming) + context - (TAKEN_NAME_DOUBT if is_taken else 0)
        yield PlaceCandidate(mention, entry, naming, score, ordinariness >= 1)


def _fame(entry: GazetteerEntry, naming: Naming) -> float:
    if entry.kind == Kind.COUNTRY:
        return COUNTRY_SCORE - (OTHER_NAME_DOUBT if naming is Naming.OTHER else 0)
    fame = log10(max(entry.population, SMALLEST_POPULATION)) - (DISTRICT_DOUBT if entry.kind == Kind.DISTRICT else 0)
    if entry.kind == Kind.TOWN:
        fame += max(-MAX_RENOWN_DOUBT, RENOWN_BONUS * log10((1 + entry.renown) / USUAL_RENOWN))
    if entry.kind != Kind.LANDMARK and entry.country not in _well_connected():
        fame -= FEWER_PAGES_DOUBT
    if naming is Naming.OTHER:
        fame -= CITY_OTHER_NAME_DOUBT if entry.population >= CITY_POPULATION else OTHER_NAME_DOUBT
    return fame


@cache
def _well_connected() -> frozenset[str]:
    return read_words(DATA / "well_connected.txt")


def _ordinariness(mention: Mention, gazetteer: Gazetteer) -> float:
    """The doubt that these words are a name at all."""
    words = mention.key.split()
    if word_list("plain_words.txt").issuperset(words):
        return PLAIN_WORDS_DOUBT if len(words) == 1 else PLAIN_WORDS_DOUBT / 2
    rarest = min(gazetteer.ordinariness(word, mention.passage.language) for word in words)
    if len(words) > 1:
        return log10(1 + rarest / COMMON_PER_MILLION)
    doubt = WORD_DOUBT * log10(1 + rarest / RARE_PER_MILLION)
    if _follows_preposition(mention) and mention.words[mention.start].text.istitle():
        doubt /= 2
    return doubt + (SHORT_NAME_DOUBT if len(mention.key) <= 3 else 0)


def _context(mention: Mention) -> float:
    after = mention.after
    score = LONG_NAME_BONUS if " " in mention.key else 0.0
    score += PREPOSITION_BONUS if _follows_preposition(mention) else 0
    if mention.passage.doubt and any(
        word and word.key in word_list("page_words.txt") for word in (mention.before, after)
    ):
        score += min(mention.passage.doubt, SUBJECT_BONUS)
    score += QUALIFIED_BONUS if mention.is_qualified and not after else 0
    score -= NESTED_DOUBT if mention.is_nested else 0
    score -= STREET_DOUBT if after and (after.key in word_list("street_words.txt") or after.text == "St") else 0
    if _is_other_name(mention.before) or _is_other_name(after):
        return score - CROWDED_DOUBT
    is_set_off = mention.words[mention.start].gap.strip() == ","
    return score + ALONE_BONUS + (AFTER_COMMA_BONUS if is_set_off and not mention.passage.doubt else 0)


def _is_other_name(word: Word | None) -> bool:
    """Whether a neighbouring word suggests that both belong to a longer name, such as a person's."""
    return word is not None and word.text.istitle() and word.key not in word_list("plain_words.txt")


def _follows_preposition(mention: Mention) -> bool:
    return mention.before is not None and mention.before.key in PREPOSITIONS
