"""Ordinary words, from a spelling checker's lists, which count proper names little or not at all."""

from collections.abc import Iterator

from canon.places.building.packaged import packaged_json
from canon.places.names import key_of

MIN_PER_MILLION = 0.7  # the lists give proper names a token count just under this
LANGUAGES = ("de", "fr", "es", "it", "pt")
FOREIGN_WEIGHT = 0.2  # on a page that is in English, or does not say


def ordinary() -> Iterator[tuple[str, str, float]]:
    """Words with a language, and how often each is met in a million. The empty language stands for any page."""
    anywhere = dict(_rates("en"))
    for language in LANGUAGES:
        own: dict[str, float] = {}
        for word, rate in _rates(language):
            key = key_of(word)
            own[key] = max(own.get(key, 0.0), rate)
            # Without its accents a word might pass for a name that it is not, as "montaña" would.
            if word.isascii() and rate * FOREIGN_WEIGHT >= max(MIN_PER_MILLION, anywhere.get(word, 0.0)):
                anywhere[word] = rate * FOREIGN_WEIGHT
        yield from ((word, language, rate) for word, rate in own.items())
    yield from ((word, "", rate) for word, rate in anywhere.items())


def _rates(language: str) -> Iterator[tuple[str, float]]:
    counts = packaged_json("pyspellchecker", f"spellchecker/resources/{language}.json.gz")
    scale = 1e6 / sum(counts.values())
    return ((word, n * scale) for word, n in counts.items() if n * scale >= MIN_PER_MILLION and word.isalpha())
