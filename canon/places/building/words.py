"""Ordinary words, from a spelling checker's lists, which count proper names little or not at all."""

from canon.places.building.packaged import packaged_json

MIN_PER_MILLION = 0.7  # the lists give proper names a token count just under this
WEIGHTS = {"en": 1.0, "de": 0.2, "fr": 0.2, "es": 0.2, "it": 0.2}


def ordinary() -> dict[str, float]:
    """How often each word is met in a million, on a web that is mostly in English."""
    rates: dict[str, float] = {}
    for language, weight in WEIGHTS.items():
        counts = packaged_json("pyspellchecker", f"spellchecker/resources/{language}.json.gz")
        scale = weight * 1e6 / sum(counts.values())
        for word, count in counts.items():
            # Without its accents a word might pass for a name that it is not, as "montaña" would.
            if count * scale >= MIN_PER_MILLION and word.isascii() and word.isalpha():
                rates[word] = max(rates.get(word, 0.0), round(count * scale, 1))
    return rates
