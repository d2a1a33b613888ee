"""Grouping a query's words into ideas, so that a keyword is found however it is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from catalog.models import Keyword, Topic
from catalog.search.schema import ACRONYM
from catalog.search.words import STOP_WORDS, stem, stems_of

Stems = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class QueryTerm:
    """One thing that is asked for."""

    typed: Stems
    aliases: tuple[Stems, ...] = ()
    acronyms: tuple[str, ...] = ()  # aliases that count only in capitals


class Aliases:
    def __init__(self, keywords: Sequence[Keyword]) -> None:
        self._ideas: dict[Stems, QueryTerm] = {}
        for keyword in keywords:
            spellings = {text: stems for text in (keyword.text, *keyword.aliases) if (stems := tuple(stems_of(text)))}
            for typed in spellings.values():
                others = [text for text, stems in spellings.items() if stems != typed]
                acronyms = tuple(text for text in others if keyword.capitals_only and ACRONYM.fullmatch(text))
                self._ideas[typed] = QueryTerm(
                    typed, tuple(spellings[t] for t in others if t not in acronyms), acronyms
                )
        self._longest = max(map(len, self._ideas), default=1)

    def phrase(self, words: Sequence[str]) -> QueryTerm:
        typed = tuple(word if word.endswith("*") else stem(word) for word in words)
        return self._ideas.get(typed, QueryTerm(typed))

    def ideas(self, words: Sequence[str]) -> list[QueryTerm]:
        """The longest keywords first, and any other word alone. Stop words count only if there is nothing else."""
        groups = list(self._groups(words))
        telling = [group for group in groups if not STOP_WORDS.issuperset(group)]
        return list(dict.fromkeys(map(self.phrase, telling or groups)))

    def _groups(self, words: Sequence[str]) -> Iterator[Sequence[str]]:
        stems = tuple(map(stem, words))
        start = 0
        while start < len(words):
            ends = range(min(start + self._longest, len(words)), start + 1, -1)
            end = next((end for end in ends if stems[start:end] in self._ideas), start + 1)
            yield words[start:end]
            start = end


def aliases_of(topic: Topic) -> Aliases:
    return _aliases(topic.pk, topic.revision)


@lru_cache(maxsize=64)
def _aliases(topic_id: int, revision: int) -> Aliases:
    return Aliases([keyword for keyword in Keyword.objects.filter(topic=topic_id) if keyword.aliases])
