import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.models import Keyword
from catalog.search import matching, ranking
from catalog.search.forms import WordForms
from catalog.search.index import current_index
from catalog.search.options import Sort
from catalog.search.related import related
from catalog.search.spelling import completions
from tests.catalog.publishing import counts, described, publish, results, titles
from tests.factories import make_resource


def test_every_part_of_a_resource_is_searched(topic):
    publish(topic, "Other")
    described(topic, "Façades", url="https://mill.example/quartersawn-guide", anchor_text="a splendid read")
    words = ["facade", "FAÇADE", "dries", "stickers", "reyes", "white ash", "moisture", "quartersawn", "splendid"]
    words += ["ann arbor", "united states"]
    assert {word: titles(topic, word) for word in words} == {word: ["Façades"] for word in words}


def test_operators_narrow_a_search(topic):
    publish(topic, "White ash", url="https://news.state.edu/1", authors=["Pieter van Dijk"])
    publish(topic, "Ash, white or green", url="https://www.example.org/2", text="by van Dijk at -20 degrees")
    first, second = ["White ash"], ["Ash, white or green"]
    expected = {
        **dict.fromkeys(['"white ash"', "“white ash”", "ash -green", "site:edu", "ash site:state.edu"], first),
        **dict.fromkeys(['author:"van dijk"', "-green", "-site:example.org"], first),
        **dict.fromkeys(['ash -"white ash"', "site:https://www.example.org/", "-20 degrees", "-author:dijk"], second),
        **{query: [] for query in ["site:ate.edu", "?!", '"green ash"']},
    }
    assert {query: titles(topic, query) for query in expected} == expected


def test_aliases_find_each_other_and_an_acronym_may_need_capitals(topic):
    Keyword.objects.create(topic=topic, text="cross-laminated timber", aliases=["CLT"], capitals_only=True)
    topic.revise()
    for title in ("Cross-laminated timber", "CLT floors", "The clt file format"):
        publish(topic, title)
    assert set(titles(topic, "cross laminated timber")) == {"Cross-laminated timber", "CLT floors"}
    assert "Cross-laminated timber" in titles(topic, "CLT")


def test_a_short_query_lists_what_has_all_its_words_first(topic):
    publish(topic, "Walnut walnut walnut", quality=0.9)
    publish(topic, "Notes", text="filler " * 300 + "walnut slab")
    assert [(hit.resource.title, hit.partial) for hit in results(topic, "walnut slabs").hits] == [
        ("Notes", False),
        ("Walnut walnut walnut", True),
    ]


def test_a_long_question_needs_only_some_of_its_words(topic):
    publish(topic, "Seasoning walnut")
    publish(topic, "What is the thing that you do?")
    assert titles(topic, " ".join(f"word{n}" for n in range(490)) + " what is the way to season walnut?") == [
        "Seasoning walnut"
    ]


def test_in_a_large_catalogue_the_common_words_of_a_question_only_help_to_rank(topic, monkeypatch):
    monkeypatch.setattr(matching, "MAX_FINDING_HOLDERS", 4)
    for title in ("oak", "elm", "yew wood board", "wood", "board", "wood board"):
        publish(topic, title)
    first, *rest = titles(topic, "oak elm yew wood board")
    assert (first, set(rest)) == ("yew wood board", {"oak", "elm"})


def test_a_question_raises_what_resembles_its_best_results(topic):
    for number in range(ranking.EXAMPLES):
        publish(topic, f"Prevent checks cracks drying boards {number}", synopsis="anchorseal wax endgrain")
    publish(topic, "Boards", synopsis="anchorseal wax endgrain")
    publish(topic, "Boards", synopsis="directors meeting minutes")
    found = results(topic, "prevent checks and cracks in drying boards").hits
    assert [hit.resource.synopsis for hit in found[-2:]] == ["anchorseal wax endgrain", "directors meeting minutes"]


def test_each_order_puts_its_own_first(topic):
    publish(topic, "Kiln best", quality=0.8)
    publish(topic, "Kiln date", published="2024-02")
    publish(topic, "Kiln referrals", referrals=9, published="2024")
    publish(topic, "Kiln added")
    for query in ("kiln", ""):
        firsts = [titles(topic, query, sort=sort)[0] for sort in Sort.values if sort != Sort.DISTANCE]
        assert firsts == ["Kiln best", "Kiln date", "Kiln added", "Kiln referrals"]


def test_facets_count_what_each_further_choice_would_give(topic):
    described(topic, "Both")
    publish(topic, "Milling", categories=["Milling"], published="1999", type="report")
    publish(topic, "Furniture", categories=["Furniture"], type="report")
    chosen = results(topic, category="pests")
    assert counts(chosen, "category") == {"milling": 2, "pests": 1, "furniture": 1}
    facets = ["type", "year", "keyword", "site", "format", "language"]
    assert [list(counts(chosen, facet)) for facet in facets] == [
        *(["journal article"], ["2021"], ["kiln", "white ash"], ["example.org"], ["pdf"], ["en"])
    ]
    assert counts(results(topic, category="furniture"), "type") == {"report": 1}
    assert set(titles(topic, category=["Pests", "milling"])) == {"Both", "Milling"}
    assert titles(topic, category=["pests", "milling"], category_match="all") == ["Both"]
    assert titles(topic, category="milling", type="report") == ["Milling"]
    assert titles(topic, category="unknown") == []


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("Filler words. " * 200 + "Then the boards were dried slowly.", "drying board", ["boards", "dried"]),
        ("Das Café in İzmir, cafe\u0301s and cafeterias", "cafe izmir", ["Café", "İzmir", "cafés"]),
        ("flash ash ashes", "ash", ["ash", "ashes"]),
        ("城市木材的利用", "木材", ["木", "材"]),
    ],
    ids=["far in", "accents", "whole words", "Chinese"],
)
def test_a_short_snippet_marks_the_match(topic, text, query, marked):
    publish(topic, "Notes", synopsis="Nothing here.", text=text)
    snippet = results(topic, query).hits[0].snippet
    assert [piece.text for piece in snippet if piece.marked] == marked
    assert sum(len(piece.text) for piece in snippet) < 280


def test_typing_is_completed_and_slips_are_corrected(topic):
    described(topic)
    assert completions(topic, "whi") == ["white ash", "white"]
    assert completions(topic, "solar ki") == ["solar kiln"]
    assert results(topic, "solar klin site:exmaple.org").did_you_mean == "solar kiln site:exmaple.org"
    assert results(topic, "solar kilns").did_you_mean is None


def test_related_resources_share_telling_words(topic):
    kiln = publish(topic, "Solar kiln schedules for oak")
    publish(topic, "Building a solar kiln")
    publish(topic, "Beetles in oak")
    assert [resource.title for resource in related(kiln)] == ["Building a solar kiln"]


def test_any_query_pages_through_exactly_what_it_counts(topic, monkeypatch):
    monkeypatch.setattr(ranking, "LEADERS", 7)
    chance, words = random.Random(0), ["oak", "ash", "kiln", "slab", "the", "café", "elm", "yew"]
    for _ in range(24):
        publish(topic, " ".join(chance.choices(words, k=3)), type=chance.choice(["report", "thesis"]))
    pieces = st.sampled_from([*words, '"', "-", "site:", "author:", "(", "*", "\\", "AND"]) | st.text(max_size=5)

    @settings(max_examples=120, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.tuples(pieces, st.sampled_from([" ", " ", ""])), max_size=12), st.sampled_from(Sort.values))
    def check(parts, sort):
        query = "".join(piece + gap for piece, gap in parts)
        found = results(topic, query, sort=sort)
        paged = [pk for start in range(0, found.count, 5) for pk in found.ids(start, start + 5)]
        assert paged == found.ids(0, found.count)
        assert len(set(paged)) == found.count == sum(counts(found, "type").values())
        assert all("".join(piece.text for piece in hit.title) == hit.resource.title for hit in found.hits)
        assert found.did_you_mean != query
        assert all(completions(topic, query))

    check()


def test_a_large_result_has_the_same_facets_from_two_threads(topic, monkeypatch):
    described(topic)
    described(topic, "Kiln plans", authors=["Reyes, Ana"], type="report")
    usual = results(topic, "kiln", type="report").facets
    monkeypatch.setattr("catalog.search.results.LARGE_RESULT", 0)
    found = results(topic, "kiln", type="report")
    assert found.facets == usual
    assert (counts(found, "author"), counts(found, "keyword")) == ({"Reyes, Ana": 1}, {"kiln": 1, "white ash": 1})


def test_a_slow_search_holds_up_no_other(topic):
    publish(topic, "Walnut")
    slow, quick, meanwhile = results(topic, "elm"), results(topic, "walnut"), []
    with ThreadPoolExecutor(1) as other:

        def narrow(query):
            meanwhile.append(other.submit(lambda: quick.count).result(10))
            return query

        slow._facets.narrow = narrow
        assert (slow.count, meanwhile) == (0, [1])


def test_a_search_outlives_another_thread_clearing_what_the_index_remembers(topic):
    class Forgetful(dict):
        def __setitem__(self, key, value):
            """It is cleared at once."""

    make_resource(topic, "Oak", status="approved")
    index = replace(current_index(topic), memory=Forgetful())
    assert WordForms(index, "oak").of("oak")


def test_a_phrase_is_ranked_by_its_telling_words_or_else_by_its_stop_words(topic):
    publish(topic, "The art of the kiln", text="Of the, and of the.")
    publish(topic, "Kiln: art of the kiln")
    publish(topic, "Oak")
    assert results(topic, '"of the kiln"').resources[0].title == "Kiln: art of the kiln"
    assert results(topic, '"of the"').resources[0].title == "The art of the kiln"
