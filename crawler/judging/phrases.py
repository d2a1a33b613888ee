"""The key phrases of one text, by RAKE (Rose and others, 2010)."""

import re

from rake_nltk import Rake

from crawler.judging.word_frequency import WordFrequencies

MAX_TEXT_CHARS = 40_000
MAX_PHRASE_WORDS = 4
MAX_WORD_CHARS = 40

# A word, with its inner hyphens; a possessive ending; or any other mark, which like a stop word ends a phrase.
_TOKEN = re.compile(r"\w+(?:-\w+)*|['’]\w*|[^\w ]")


def key_phrases(text: str, everyday: WordFrequencies) -> list[str]:
    """In lower case, the best first. A phrase is listed as often as it occurs."""
    tokens = _TOKEN.findall(text[:MAX_TEXT_CHARS].replace("\N{SOFT HYPHEN}", "").lower())
    distinct = set(tokens)
    stops = {".", *(token for token in distinct if len(token) > MAX_WORD_CHARS or everyday.is_stop_word(token))}
    bad_ends = {token for token in distinct - stops if not everyday.can_end_phrase(token)}
    following = "."
    for at in reversed(range(len(tokens))):
        if following in stops and tokens[at] in bad_ends:
            tokens[at] = "."
        following = tokens[at]
    rake = Rake(stops, {"."}, max_length=MAX_PHRASE_WORDS, word_tokenizer=str.split)
    rake.extract_keywords_from_sentences([" ".join(token if token not in stops else "." for token in tokens)])
    phrases: list[str] = rake.get_ranked_phrases()
    return phrases
