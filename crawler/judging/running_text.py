"""Takes code, addresses and repeated lines out of texts, so that keywords come only from what an author says."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_CODE_SHARE = 0.25  # of a line's words
MIN_TEXTS_TO_REPEAT = 3  # a line that so many texts share is a menu, a footer or a notice
MIN_REPEATED_WORDS = 4  # a shorter one may be a heading that names the subject
GAP = "·"  # stands for a word of code, and ends a phrase as any mark does

# An operator, a name with an underscore or a dot, a call, a path, an address or a tag.
_CODE_WORD = re.compile(r"[=_{}\\|$@<>`]|\w[(\[](?![\d\]]|s\))|[A-Za-z]{2}\.[a-z]{2}|::|://|/\w+/|^--?[a-z]")
_CODE_LINE = re.compile(
    r"""(?:\#|%\w|//|>>>|\$\ |In\ ?\[|Out\ ?\[)  # a comment, a directive or a prompt
    | [\w.$\[\]'",]+\ ?(?:<-|[-+*/]?=)  # an assignment
    | [\w.]+\((?!s\))  # a call
    | (?:import|from|def|class|return|if|elif|else|for|while|with|try|except)\b(?:.*:|(?:\ \S+){0,3}(?<![.!?]))$""",
    re.VERBOSE,
)


def running_texts(texts: Sequence[str]) -> list[str]:
    """One for each text, in order."""
    lines = [[line.strip() for line in text.splitlines()] for text in texts]
    holders = Counter(line for one in lines for line in set(one))
    repeated = {
        line
        for line, count in holders.items()
        if count >= MIN_TEXTS_TO_REPEAT and len(line.split()) >= MIN_REPEATED_WORDS
    }
    return ["\n".join(filter(None, (_without_code(line) for line in one if line not in repeated))) for one in lines]


def _without_code(line: str) -> str:
    if _CODE_LINE.match(line):
        return ""
    words = [GAP if _CODE_WORD.search(word) else word for word in line.replace(" | ", " ; ").strip("|").split()]
    return "" if words.count(GAP) > MAX_CODE_SHARE * len(words) else " ".join(words)
