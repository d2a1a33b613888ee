"""Help with typing: completions, and "did you mean". Both offer only words that some public resource holds."""

import re
from difflib import get_close_matches
from itertools import islice
from string import ascii_lowercase

from catalog.models import Topic
from catalog.search.forms import WordForms
from catalog.search.index import current_index
from catalog.search.matching import all_of, term
from catalog.search.snapshot import Snapshot
from catalog.search.words import STOP_WORDS, stem, words_of

MAX_COMPLETIONS = 8
MIN_TYPED_CHARS = 2
MAX_TYPED_CHARS = 200  # longer text was pasted, and gets no help
MAX_CORRECTIONS = 3
MAX_CANDIDATES = 300

# Not in an address, an operator, an exclusion, a truncation or a contraction.
_WORD = re.compile(r"(?<![\w:./-])[^\W\d_]{4,30}(?![\w:/*]|\.\w|['’](?!s\b)\w)")
_LAST_WORD = re.compile(r"(?<![\w:])\w+$")


def completions(topic: Topic, typed: str) -> list[str]:
    """Whole queries that start as this one does: first the topic's keywords, then ways to end its last word."""
    if not MIN_TYPED_CHARS <= len(typed) <= MAX_TYPED_CHARS or not (words := words_of(typed)):
        return []
    index = current_index(topic)
    start = " ".join(words)
    keywords = [
        keyword
        for keyword, _ in index.searcher.terms_with_prefix("keyword", "", limit=10 * MAX_CANDIDATES)
        if f" {start}" in f" {' '.join(words_of(keyword))}"
    ]
    offers = list(islice((k for k in keywords if index.count(term("keyword", k))), MAX_COMPLETIONS // 2))
    if (last := _LAST_WORD.search(typed)) and len(words[-1]) >= MIN_TYPED_CHARS:
        offers += [typed[: last.start()] + ending for ending in _endings(index, words)]
    return list({offer.casefold(): offer for offer in offers}.values())[:MAX_COMPLETIONS]


def _endings(index: Snapshot, words: list[str]) -> list[str]:
    """Of the words that start like the last, those most often found with the others."""
    others = [term("everything", stem(word)) for word in words[:-1] if word not in STOP_WORDS]
    likely = index.searcher.terms_with_prefix("spellings", words[-1], limit=4 * MAX_COMPLETIONS)
    counts = {word: index.count(all_of([*others, term("spellings", word)])) for word, _ in likely}
    commonest_forms: dict[str, str] = {}
    for word in sorted(counts, key=lambda word: -counts[word]):
        if counts[word] and word not in STOP_WORDS:
            commonest_forms.setdefault(stem(word), word)
    return list(map(_as_written, commonest_forms.values()))


def _as_written(word: str) -> str:
    """The index holds one form of sigma, and lowering a word's capitals puts the final one back."""
    return word.upper().lower() if word.endswith("\N{GREEK SMALL LETTER SIGMA}") else word


def corrected(index: Snapshot, text: str, forms: WordForms | None = None) -> str | None:
    """The query with its unknown words respelt, if any of them is close to a known one."""
    if len(text) > MAX_TYPED_CHARS:
        return None
    forms = forms or WordForms(index, text)
    unknown = [word for word in dict.fromkeys(_WORD.findall(text)) if _is_unknown(forms, word)]
    nearest = {word: _nearest(index, words_of(word)[0]) for word in unknown[:MAX_CORRECTIONS]}
    better = {word: _as_written(known) for word, known in nearest.items() if known}
    return _WORD.sub(lambda word: better.get(word[0], word[0]), text) if better else None


def _is_unknown(forms: WordForms, typed: str) -> bool:
    words = words_of(typed)
    return len(words) == 1 and words[0] not in STOP_WORDS and not forms.of(stem(typed))


def _nearest(index: Snapshot, word: str) -> str | None:
    """The commonest word that is one slip away, or else the most similar that starts the same."""
    holders = {slip: n for slip in _slips(word) if (n := index.searcher.doc_freq("spellings", slip))}
    candidates = sorted(holders, key=lambda slip: (-holders[slip], slip))
    if not candidates:
        alike = index.searcher.terms_with_prefix("spellings", word[:2], limit=MAX_CANDIDATES)
        candidates = get_close_matches(word, [other for other, _ in alike], cutoff=0.8)
    # The index's own counts include resources that have been withdrawn, so each candidate is searched for.
    return next((candidate for candidate in candidates if index.count(term("spellings", candidate))), None)


def _slips(word: str) -> set[str]:
    slips = set()
    for head, tail in ((word[:at], word[at:]) for at in range(len(word) + 1)):
        slips |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        slips |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return slips
