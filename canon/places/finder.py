"""Which place some text is about. Every reading of every name is scored, and the names vouch for one another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from math import log2

from canon.places.candidates import PREPOSITIONS, PlaceCandidate, candidates_for
from canon.places.countries import countries_speaking
from canon.places.distance import box_around
from canon.places.entries import GazetteerEntry, Kind, Naming
from canon.places.gazetteer import Gazetteer, gazetteer
from canon.places.mentions import Mention, Passage, Word, mentions_in
from canon.places.names import word_list
from canon.places.place import SPOT_CONFIDENCE, STATED_CONFIDENCE, Place
from canon.places.qualifiers import narrowed

MIN_SCORE = 3.6
MIN_AREA_SCORE = 4.8
MIN_LOCALITY_SCORE = 3.6
MAX_MENTIONS = 40
MAX_WITNESSES_FOR_A_NAME = 25
NEIGHBOUR_KM = 60
BORDER_KM = 25
ADJOINING_WORDS = 2
HOME_COUNTRY_BONUS = 2.5
LANGUAGE_BONUS = 0.7
MAX_LEANING_CREDIT = 1.0  # a country chooses among namesakes, but does less to show that a word is a name at all
NEARBY_BONUS = 2.5  # for a place close to one that is known from elsewhere
CLUSTER_BONUS = 0.6  # for each doubling of the towns nearby that are named too
CLUSTER_TOWNS = 3  # so many neighbours outweigh the name of an area elsewhere
MIN_SHARE = 0.5
MIN_STATED_SHARE = 0.9
SAME_ANSWER_KM = 150
CONTRADICTION_DOUBT = 4.0
REPETITION_BONUS = 0.4  # for each doubling of the parts of a page that have the name
NAMESAKE_POPULATION = 20_000
UNLISTED_TOWN_WORDS = 3
ROUGH_CONFIDENCE = 0.4
COUNTRY_CONFIDENCE = 0.3
ABBREVIATION_CONFIDENCE = 0.2

# What it is worth to be confirmed by a name that adjoins, is in the same passage, or is elsewhere.
CONFIRMATION = {Kind.COUNTRY: (2.5, 1.8, 1.0), Kind.REGION: (4.0, 2.8, 1.5), Kind.TOWN: (2.5, 2.2, 1.2)}


def find_place(passages: Iterable[Passage], home_country: str = "", near: Place | None = None) -> Place | None:
    """The best-supported place, where a town beats the area around it.

    Ties lean to what is `near`, to `home_country`, and to the countries that speak the language of the passages.
    """
    index = gazetteer()
    mentions = narrowed([mention for passage in passages for mention in mentions_in(passage, index)])
    language = mentions[0].passage.language if mentions else ""
    leanings = dict.fromkeys(countries_speaking(language), LANGUAGE_BONUS) | {home_country: HOME_COUNTRY_BONUS}
    if near:
        leanings[near.country] = HOME_COUNTRY_BONUS
    ranked = rank(mentions, index, leanings, near)
    if spots := [candidate for candidate in ranked if _is_answer(candidate)]:
        best = next((spot for spot in spots if _is_placed_by(spot, spots[0])), spots[0])
        if best.entry.kind == Kind.DISTRICT and (village := _unlisted_town(best.mention, index)):
            return best.entry._replace(name=village).place(best.mention.passage.source, ROUGH_CONFIDENCE)
        # A landmark by a border is in whichever region the text gives.
        stated = (c.entry.region for c in ranked if c.entry.kind == Kind.REGION and _vouches(c.entry, best.entry))
        entry = best.entry._replace(region=next(stated, best.entry.region))
        return entry.place(best.mention.passage.source, max(_confidence(spots[0]), _confidence(best)))
    areas = [candidate for candidate in ranked if candidate.is_area and _stands(candidate)]
    if not areas:
        return None
    area = next(
        (c for c in areas if c.entry.kind == Kind.REGION and c.entry.country == areas[0].entry.country), areas[0]
    )
    place = area.entry.place(area.mention.passage.source, _area_confidence(area))
    return replace(place, name=_unlisted_town(area.mention, index) or place.name)


def rank(
    mentions: Sequence[Mention], index: Gazetteer, leanings: Mapping[str, float], near: Place | None = None
) -> list[PlaceCandidate]:
    """The best reading of each mention, the likeliest first."""
    repeats = Counter(key for key, _ in {(m.key, m.passage.source) for m in mentions if not m.is_nested})
    readings = [list(candidates_for(mention, index)) for mention in _fewer(mentions)]
    jury = _PlaceRanker([reading for reading in readings if reading])
    best = []
    for reading in filter(None, readings):
        bonus = REPETITION_BONUS * log2(repeats[reading[0].mention.key] or 1)
        scored = [(c.score + bonus + jury.support(c) + _leaning(c.entry, leanings, near), c) for c in reading]
        score, winner = max(scored, key=lambda pair: pair[0])
        score -= max(0.0, leanings.get(winner.entry.country, 0.0) - MAX_LEANING_CREDIT)
        best.append(replace(_namesake(winner, reading) or winner, score=score, share=_share(winner, scored)))
    # Doubt counts a second time here: of two sure names, the one in the title is what the page is about.
    return sorted(best, key=lambda candidate: candidate.mention.passage.doubt - candidate.score)


def _leaning(entry: GazetteerEntry, leanings: Mapping[str, float], near: Place | None) -> float:
    is_near = near and near.region and near.is_around(entry.place("", 1.0))
    return leanings.get(entry.country, 0.0) + (NEARBY_BONUS if is_near else 0)


class _PlaceRanker:
    """The names that may confirm or contradict a reading of another."""

    def __init__(self, readings: Sequence[Sequence[PlaceCandidate]]) -> None:
        self._by_country: defaultdict[str, list[PlaceCandidate]] = defaultdict(list)
        self._claims: list[Sequence[PlaceCandidate]] = []
        self._localities: list[Sequence[PlaceCandidate]] = []  # the names that close a title, after a comma
        for reading in readings:
            top = max(reading, key=lambda candidate: candidate.score)
            if top.mention.is_nested:
                continue
            if top.is_area and _stands(top) and not _namesake(top, reading):
                self._claims.append([candidate for candidate in reading if candidate.is_area])
            elif top.mention.is_set_off and not top.mention.passage.doubt and top.score >= MIN_LOCALITY_SCORE:
                self._localities.append(reading)
            for witness in islice(filter(_may_testify, reading), MAX_WITNESSES_FOR_A_NAME):
                self._by_country[witness.entry.country].append(witness)

    def support(self, candidate: PlaceCandidate) -> float:
        best: dict[int, float] = {}
        neighbours = set()
        for witness in self._by_country.get(candidate.entry.country, ()):
            if witness.mention.key != candidate.mention.key and _vouches(witness.entry, candidate.entry):
                kind = min(witness.entry.kind, Kind.DISTRICT)
                best[kind] = max(best.get(kind, 0.0), _worth(witness, candidate))
                if witness.entry.kind >= Kind.TOWN and not witness.is_ordinary:
                    neighbours.add(witness.mention.key)
        strongest = max(best.values(), default=0.0)
        support = strongest + (sum(best.values()) - strongest) / 4 + CLUSTER_BONUS * log2(len(neighbours) or 1)
        if candidate.mention.is_qualified or len(neighbours) >= CLUSTER_TOWNS:
            return support
        if self._is_outside_its_locality(candidate):
            return support - CONTRADICTION_DOUBT
        return support - self._contradiction(candidate, Kind.REGION if strongest else Kind.COUNTRY)

    def _is_outside_its_locality(self, candidate: PlaceCandidate) -> bool:
        """In "Rainbow Beach, Frederiksted", the beach is not the one in Australia."""
        ours = candidate.mention
        following = [
            locality.entry
            for reading in self._localities
            for locality in reading
            if locality.mention.passage is ours.passage and locality.mention.start >= ours.end
        ]
        is_inside = (e.holds(candidate.entry) or e.km_to(candidate.entry) <= NEIGHBOUR_KM for e in following)
        return bool(following) and not any(is_inside)

    def _contradiction(self, candidate: PlaceCandidate, widest: Kind) -> float:
        """The doubt on a place that lies outside every area that is named as prominently."""
        claimed = [
            area.entry
            for claim in self._claims
            for area in claim
            if area.entry.kind >= widest
            and area.mention.key != candidate.mention.key
            and area.mention.passage.doubt <= candidate.mention.passage.doubt
            and _bears_on(area, candidate)
        ]
        if candidate.entry.kind == Kind.COUNTRY or not claimed:
            return 0.0
        return 0.0 if any(_vouches(area, candidate.entry) for area in claimed) else CONTRADICTION_DOUBT


def _bears_on(area: PlaceCandidate, candidate: PlaceCandidate) -> bool:
    """In "St Michael Square, Sanok", the town that closes the title is not bound to the region of Saint Michael."""
    theirs, ours = area.mention, candidate.mention
    is_before = theirs.passage is ours.passage and theirs.end < ours.start
    return not (is_before and ours.is_set_off and not ours.passage.doubt)


def _is_answer(candidate: PlaceCandidate) -> bool:
    return not candidate.is_area and candidate.score >= MIN_SCORE and candidate.share >= MIN_SHARE


def _share(winner: PlaceCandidate, scored: Sequence[tuple[float, PlaceCandidate]]) -> float:
    spots = [(10**score, candidate.entry) for score, candidate in scored if not candidate.is_area]
    if winner.is_area:
        return 1.0
    return sum(odds for odds, entry in spots if entry.km_to(winner.entry) <= SAME_ANSWER_KM) / sum(
        odds for odds, _ in spots
    )


def _fewer(mentions: Sequence[Mention]) -> list[Mention]:
    """The first of those that differ in name or neighbours, so that a long page costs no more than a short one."""
    distinct: dict[object, Mention] = {}
    for mention in mentions:
        following = mention.words[mention.end].key if mention.end < len(mention.words) else ""
        distinct.setdefault((mention.key, mention.passage.source, mention.before, following), mention)
    return list(distinct.values())[:MAX_MENTIONS]


def _may_testify(candidate: PlaceCandidate) -> bool:
    if candidate.naming is Naming.ABBREVIATION:
        return True
    least = MIN_AREA_SCORE - 1 if candidate.is_area else MIN_SCORE - 1
    return candidate.score + candidate.mention.passage.doubt >= least


def _vouches(witness: GazetteerEntry, entry: GazetteerEntry) -> bool:
    if witness.country != entry.country or entry.kind == Kind.COUNTRY:
        return False
    if witness.kind == Kind.COUNTRY:
        return True
    if witness.kind == Kind.REGION:
        return witness.holds(entry) or (entry.kind == Kind.LANDMARK and witness.region in _regions_around(entry))
    if entry.kind == Kind.REGION or witness.name == entry.name:
        return False
    return witness.holds(entry) or entry.holds(witness) or witness.km_to(entry) <= NEIGHBOUR_KM


@lru_cache(maxsize=1_000)
def _regions_around(landmark: GazetteerEntry) -> frozenset[str]:
    """A landmark's own region is only that of the nearest town, which may be across a border."""
    box = box_around(landmark.lat or 0, landmark.lon or 0, BORDER_KM)
    return frozenset(town.region for town in gazetteer().towns_in(box))


def _worth(witness: PlaceCandidate, candidate: PlaceCandidate) -> float:
    adjoining, same_passage, elsewhere = CONFIRMATION.get(Kind(witness.entry.kind), CONFIRMATION[Kind.TOWN])
    theirs, ours = witness.mention, candidate.mention
    gap = theirs.start - ours.end if theirs.passage is ours.passage else None
    if gap is not None and theirs.start < ours.end and ours.start < theirs.end:
        return 0.0
    if witness.naming is Naming.ABBREVIATION:
        # In a passage that is all capitals, IN and OR are words unless a comma sets them off.
        is_set_off = "," in theirs.words[theirs.start].gap or not theirs.passage.text.isupper()
        return adjoining - 0.5 if gap is not None and 0 <= gap <= ADJOINING_WORDS and is_set_off else 0.0
    if gap == 0 or (gap is not None and 0 < gap <= ADJOINING_WORDS and not candidate.is_ordinary):
        return adjoining
    worth = elsewhere if gap is None or ours.passage.doubt else same_passage
    return worth / 2 if candidate.is_ordinary else worth


def _is_placed_by(spot: PlaceCandidate, likeliest: PlaceCandidate) -> bool:
    """Whether the wider name only says where the spot is, as in "Buffalo, New York" or "Times Square, Manhattan"."""
    wider = likeliest.mention
    is_just_before = spot.mention.passage is wider.passage and 0 <= wider.start - spot.mention.end <= ADJOINING_WORDS
    areas = [entry for entry, _ in wider.meanings if entry.kind <= Kind.DISTRICT]
    return is_just_before and any(_vouches(entry, spot.entry) for entry in (likeliest.entry, *areas))


def _namesake(area: PlaceCandidate, reading: Sequence[PlaceCandidate]) -> PlaceCandidate | None:
    """The town that a region or district is named after, which is what people mostly mean by Salzburg or New York."""
    if area.entry.kind not in (Kind.REGION, Kind.DISTRICT):
        return None
    for town in reading:
        is_inside = (town.entry.country, town.entry.region) == (area.entry.country, area.entry.region)
        is_large = town.entry.population >= min(NAMESAKE_POPULATION, area.entry.population / 10)
        is_named_so = town.naming is Naming.OWN or town.entry.population > area.entry.population / 4
        if town.entry.kind == Kind.TOWN and is_inside and is_large and is_named_so:
            return town
    return None


def _stands(area: PlaceCandidate) -> bool:
    """Whether an area is likely enough by itself. An abbreviation is, when it ends a name after a comma."""
    if area.naming is not Naming.ABBREVIATION:
        return area.score >= MIN_AREA_SCORE
    return area.mention.is_set_off and not area.mention.passage.doubt


def _unlisted_town(area: Mention, index: Gazetteer) -> str:
    """The capitalised words before ", Montana", which name a town though the gazetteer lacks it."""
    if area.words[area.start].gap.strip() != ",":
        return ""
    plain = word_list("plain_words.txt")
    name: list[Word] = []
    for word in reversed(area.words[max(0, area.start - UNLISTED_TOWN_WORDS) : area.start]):
        if (
            not word.text[0].isupper()
            or word.key in word_list("page_words.txt") | word_list("street_words.txt") | PREPOSITIONS
        ):
            break
        name.insert(0, word)
        if not word.joins:
            break
    is_distinctive = any(word.key not in plain and (len(name) > 1 or not index.ordinariness(word.key)) for word in name)
    return " ".join(word.text for word in name) if is_distinctive else ""


def _area_confidence(area: PlaceCandidate) -> float:
    if area.naming is Naming.ABBREVIATION:
        return ABBREVIATION_CONFIDENCE
    return ROUGH_CONFIDENCE if area.entry.kind == Kind.REGION else COUNTRY_CONFIDENCE


def _confidence(spot: PlaceCandidate) -> float:
    if spot.mention.is_qualified and spot.share >= MIN_STATED_SHARE:
        return STATED_CONFIDENCE
    return round(SPOT_CONFIDENCE + min(0.3, 0.08 * (spot.score - MIN_SCORE)) * spot.share, 2)
