"""Resources that are like a given one."""

import math
from collections import Counter

from catalog.models import Resource
from catalog.search.finding import public_resources
from catalog.search.index import Snapshot, current_index, with_ids
from catalog.search.matching import all_of, any_of, term
from catalog.search.words import STOP_WORDS, stem, words_of

MAX_RELATED = 5
TELLING_WORDS = 20
MIN_SHARED_WORDS = 2
MAX_READ_CHARS = 5000


def related(resource: Resource) -> list[Resource]:
    index = current_index(resource.topic)
    return public_resources(_by_shared_words(index, resource))


def _by_shared_words(index: Snapshot, resource: Resource) -> list[int]:
    keywords = [found.keyword for found in resource.found_keywords.all()]
    about = " ".join([resource.title, resource.title, *resource.author_keywords, *keywords, resource.synopsis])
    counts = Counter(stem(word) for word in words_of(about[:MAX_READ_CHARS]) if word not in STOP_WORDS)
    weights = {
        word: times * math.log(1 + index.searcher.num_docs / holders)
        for word, times in counts.items()
        if (holders := index.searcher.doc_freq("summary", word)) > 1
    }
    telling = sorted(weights, key=lambda word: -weights[word])[:TELLING_WORDS]
    alike = any_of([term("summary", word) for word in telling], at_least=MIN_SHARED_WORDS)
    return [pk for pk, _ in index.best(all_of([alike], but_not=[with_ids([resource.pk])]), MAX_RELATED)]
