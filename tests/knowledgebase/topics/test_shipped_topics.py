import tomllib
from collections import Counter
from urllib.parse import urlsplit

import pytest

from canon.keywords import Matcher, Role, fold
from crawler.judging.registry import judge_for
from crawler.reading.document import Document
from crawler.topic_file import import_topic
from tests.shipped import shipped_file, shipped_profile

pytestmark = pytest.mark.django_db
each_topic = pytest.mark.parametrize("slug", ["urban-wood", "webcams"])


def written(slug):
    return tomllib.loads(shipped_file(slug).read_text(encoding="utf-8"))


def spellings(keyword):
    return [keyword] if isinstance(keyword, str) else [keyword["text"], *keyword["aliases"]]


def test_urban_wood_imports_whole():
    profile = shipped_profile("urban-wood")
    subjects, species = 403, 170
    roles = Counter(term.role for term in profile.terms)
    assert roles == {Role.CORE: 22, Role.SUBJECT: subjects + species, Role.EXCLUDE: 150}
    assert len(profile.subjects) == 19
    assert all(subject.description and subject.keywords for subject in profile.subjects)
    assert len(set(written("urban-wood")["queries"])) == 50


def test_webcams_imports_as_a_topic_that_finds_places():
    profile = shipped_profile("webcams")
    assert (profile.kind, profile.find_places, len(profile.subjects)) == ("webcams", True, 7)


@each_topic
def test_no_spelling_is_listed_twice(slug):
    keywords = [keyword for role in written(slug)["keywords"].values() for keyword in role]
    counts = Counter(fold(spelling) for keyword in keywords for spelling in spellings(keyword))
    assert [spelling for spelling, count in counts.items() if count > 1] == []


@each_topic
def test_every_spelling_finds_its_own_keyword_and_no_other_but_a_core_inside_it(slug):
    terms = shipped_profile(slug).terms
    matcher = Matcher(terms)
    assert terms
    for term in terms:
        for spelling in (term.text, *term.aliases):
            found = matcher.count(spelling)
            assert found.pop(term) == 1, spelling
            assert all(term.role is Role.SUBJECT and other.role is Role.CORE for other in found), spelling


@each_topic
def test_no_seed_is_excluded_by_its_own_topic(slug):
    topic = written(slug)
    for seed in topic["seeds"]:
        host = urlsplit(seed).hostname
        assert not any(f".{host}".endswith(f".{site}") for site in topic["urls"]["exclude_sites"]), seed
        assert not any(part in seed.partition(host)[2].lower() for part in topic["urls"]["exclude_parts"]), seed


def test_words_that_foresters_use_in_passing_exclude_nothing():
    text = (
        "A random forest and a decision tree mapped the urban forest. The prescription for the blackjack oak, which "
        "was tinder dry, dated from before the adult beetles came. Pills of fungicide were slotted into each sapling."
    )
    judge = judge_for(shipped_profile("urban-wood"))
    assert judge.glance(Document(url="", format="text", title="", text=text)).passes


@each_topic
def test_importing_leaves_the_curator_nothing_to_mend(slug):
    _topic, notes = import_topic(shipped_file(slug))
    assert notes == []
