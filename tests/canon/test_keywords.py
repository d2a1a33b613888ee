import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from canon.keywords import Matcher, Role, Term, fold

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)

NOUNS = {
    "tree": "trees",
    "ash": "ashes",
    "city": "cities",
    "leaf": "leaves",
    "larva": "larvae",
    "box": "boxes",
    "house": "houses",
    "analysis": "analyses",
    "woodsman": "woodsmen",
    "virus": "viruses",
    "sheep": "sheep",
}
phrases = st.lists(st.sampled_from(sorted(NOUNS)), min_size=1, max_size=3)
gaps = st.sampled_from([" ", "-", "\n", "\r\n", "  ", "\N{NO-BREAK SPACE}", "\N{EN DASH}", "-\n", "\t"])
cases = st.sampled_from([str.lower, str.upper, str.title])
accents = st.sampled_from([{}, str.maketrans("aeo", "àéö"), str.maketrans({"e": "e\N{COMBINING ACUTE ACCENT}"})])
noise = st.text(max_size=30)


def found(text, *keywords):
    terms = [Term(keyword) if isinstance(keyword, str) else keyword for keyword in keywords]
    return {term.text: count for term, count in Matcher(terms).count(text).items()}


@seeded
@given(phrases, gaps, cases, accents, st.booleans(), noise, noise)
def test_case_accents_hyphens_line_breaks_and_plurals_make_no_difference(words, gap, case, accent, many, before, after):
    keyword = " ".join(words)
    written = case(gap.join([*words[:-1], NOUNS[words[-1]] if many else words[-1]]).translate(accent))

    assert found(f"{before}; {written}; {after}", keyword) == {keyword: 1}
    assert found(keyword, written) == {written: 1}
    assert fold(written) == fold(keyword)


@seeded
@given(phrases, st.sampled_from(["x", "ing", "ed", "é", "7", "ization"]))
def test_part_of_a_word_never_matches(words, extra):
    keyword = " ".join(words)

    assert found(f"{keyword}{extra}, {extra}{keyword}", keyword) == {}


@seeded
@given(
    st.lists(phrases, min_size=1, max_size=5, unique_by=tuple), st.lists(st.sampled_from(sorted(NOUNS)), max_size=20)
)
def test_it_counts_what_a_plain_search_finds_outside_longer_matches(keywords, words):
    places = [(at, at + len(one)) for one in keywords for at in range(len(words)) if words[at : at + len(one)] == one]
    outer = [(a, b) for a, b in places if not any(c <= a and b <= d and (c, d) != (a, b) for c, d in places)]
    expected = [" ".join(words[start:end]) for start, end in outer]

    assert found(" ".join(words), *map(" ".join, keywords)) == {one: expected.count(one) for one in expected}


@seeded
@given(st.lists(st.one_of(noise, st.sampled_from([" Urban-\ntrees ", " ﬁr ", " Fir’s ", "木"])), max_size=8))
def test_spans_lie_on_the_keywords_of_any_text(pieces):
    text, matcher = "".join(pieces), Matcher(map(Term, ["urban tree", "fir", "木"]))

    spans = matcher.spans(text)

    assert len(spans) == matcher.count(text).total()
    assert [fold(text[span.start : span.end]) for span in spans] == [span.term.text for span in spans]


@seeded
@given(noise)
def test_any_keyword_with_a_word_in_it_matches_itself(keyword):
    assert bool(found(keyword, keyword)) == bool(fold(keyword))


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        *[("dating", "a date"), ("date", "dating"), ("urban", "urbanization"), ("news", "new"), ("C++", "C")],
        ("urban forest", "It is urban. Forests are not."),
    ],
)
def test_nothing_else_is_stemmed_or_joined(keyword, text):
    assert found(text, keyword) == {}


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        *[("forestry", "for-\nestry"), ("forestry", "for\N{SOFT HYPHEN}estry"), ("sawmill", "saw-mills")],
        *[("e-mail", "email"), ("bird of prey", "birds of prey"), ("parks & gardens", "Parks and Gardens")],
        *[("Straße", "STRASSE"), ("都市林", "これは都市林です"), ("tree", "the tree’s bark")],
    ],
)
def test_other_spellings_of_the_same_words_match(keyword, text):
    assert found(text, keyword) == {keyword: 1}


def test_aliases_count_as_one_and_an_acronym_can_insist_on_capitals():
    term = Term("cross-laminated timber", aliases=("CLT",), capitals_only=True)

    assert found("Cross laminated timber (CLT), CLTs and clt", term) == {"cross-laminated timber": 3}


def test_an_exclusion_keyword_inside_a_longer_keyword_is_not_found():
    assert found("Urban food forests", Term("food", Role.EXCLUDE), "food forest") == {"food forest": 1}
