"""How much a page is about a topic: what its links inherit, and what the link model learns to expect.

The scale is gentle at the low end. A page that only touches the topic is often the one road to pages that are on it.
"""

from collections import Counter

from canon.keywords import Matcher, Role, Term

CHARACTERS_PER_WORD = 6
PADDING_WORDS = 100  # added to a text's length, so that one keyword in a caption is not a dense page
OPENING_CHARACTERS = 300
OPENING_MENTIONS = 3  # added for each mention in the title or the opening, where a page says what it is about
DAMPING = 0.8  # below 1, so that many different keywords count for more than one repeated
SUBJECT_WEIGHT = 0.5
SUBJECT_CEILING = 6  # subject keywords can add at most this many times what the core ones give
STRAY_CORE = 1.0  # credited to every page under that ceiling, so that subject keywords alone count a little
TYPICAL_DENSITY = 13.0  # at which a page is as likely on topic as not


def aboutness(title: str, text: str, counts: Counter[Term], matcher: Matcher) -> float:
    """From 0 to 1, given the keywords counted in the page. The ceiling makes it hold for a list of any length."""
    if not counts:
        return 0.0
    opening = matcher.count(f"{title} | {text[:OPENING_CHARACTERS]}")
    thousands = (len(text) / CHARACTERS_PER_WORD + PADDING_WORDS) / 1000
    densities = dict.fromkeys(Role, 0.0)
    for term, count in counts.items():
        densities[term.role] += ((count + OPENING_MENTIONS * opening[term]) / thousands) ** DAMPING
    core, subject = densities[Role.CORE], SUBJECT_WEIGHT * densities[Role.SUBJECT]
    ceiling = SUBJECT_CEILING * (core + STRAY_CORE)
    density = core + subject * ceiling / (subject + ceiling)
    return density / (density + TYPICAL_DENSITY)
