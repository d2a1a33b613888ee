import pytest

from catalog.search import syntax
from tests.catalog.publishing import publish, results, titles


def marked(topic, query):
    return [[piece.text for piece in hit.snippet if piece.marked] for hit in results(topic, query).hits]


def test_a_word_is_found_and_marked_in_any_of_its_spellings(topic):
    written = {
        "biochar": "Bio-char",
        "saw-mill": "sawmills",
        "waste water": "wastewater",
        "USDA": "U.S.D.A",
        "N.A.S.A.": "NASA",
        "forestry": "for-\nestry",
        "nitrogen": "nitro\xad\ngen",
        "covid19": "COVID-19",
        "colour": "colors",
        "fertilizer": "fertilisers",
        "center": "centre",
        "sulphur": "sulfur",
        "احمد": "أَحْمَد",
        "مستشفي": "مستشفى",
        "کتاب": "كتـاب",
        "елка": "ёлка",
        "ΛΟΓΟΣ": "λόγος",
        "kiln": "ｋｉｌｎ",
        "ｶ": "カ",
        "isik": "IŞIK",
        "fussball": "Fußball",
        "fiber": "ﬁbre",
    }
    for word in written.values():
        publish(topic, "Notes", text=f"Maße of the {word} here.")
    assert {query: marked(topic, query) for query in written} == {query: [[word]] for query, word in written.items()}
    assert [query for query in written if results(topic, query).did_you_mean] == []


def test_words_that_only_look_alike_stay_apart(topic):
    publish(topic, "Tell us of the timbre, 3.5 times, for pre- and post-harvest in the morning")
    assert [query for query in ("timber", "35", "four", "preand", "mourning", "U.S.") if titles(topic, query)] == []


@pytest.mark.parametrize(
    ("language", "word", "query"),
    [("de", "Häusern", "Haus"), ("es-MX", "cultivaron", "cultivar"), ("ru", "лесами", "леса")],
)
def test_a_resource_is_stemmed_in_its_own_language(topic, language, word, query):
    publish(topic, "Own", text=word, language=language)
    publish(topic, "English", text=word, language="en")
    assert marked(topic, query) == [[word]]


def test_a_phrase_takes_any_spelling_but_stays_in_one_sentence(topic):
    publish(
        topic, "Notes", text="The U.S. Forest Service tests soil. Moisture harms urban for-\nestry in gray sawmills."
    )
    found = ['"U.S. Forest Service"', '"urban forestry"', '"grey saw-mill"', '"soil. Moisture"', '"moist* harms"']
    assert [query for query in [*found, '"soil moisture"'] if titles(topic, query)] == found


def test_boolean_operators_and_truncation(topic):
    for title in ("oak kiln", "ash kiln", "ash borer", "elm irrigation"):
        publish(topic, title)
    expected = {
        "oak OR elm": {"oak kiln", "elm irrigation"},
        "oak AND borer": set(),
        "ash NOT borer": {"ash kiln"},
        "ash AND NOT borer": {"ash kiln"},
        "(oak OR ash) AND kiln": {"oak kiln", "ash kiln"},
        "elm OR ash AND kiln": {"elm irrigation", "ash kiln"},
        "NOT (oak OR ash)": {"elm irrigation"},
        "-(oak OR ash)": {"elm irrigation"},
        "oak OR NOT kiln": {"oak kiln", "ash borer", "elm irrigation"},
        "OR ) (oak OR": {"oak kiln"},
        "(" * 50 + "oak OR elm": {"oak kiln", "elm irrigation"},
        "irrigat* OR bor*": {"elm irrigation", "ash borer"},
        "ash -bor*": {"ash kiln"},
        "ki*": set(),
    }
    assert {query: set(titles(topic, query)) for query in expected} == expected
    assert [piece.text for piece in results(topic, "irrig* NOT oak").hits[0].title if piece.marked] == ["irrigation"]
    assert syntax.parse("oak (or ash)").words == ("oak", "or", "ash")


def test_full_matches_are_counted_first(topic, client):
    for title in ("Soil compaction", "Soil life", "Soil water"):
        publish(topic, title)
    page = client.get(f"/topics/{topic.slug}/search/", {"q": "soil compaction"}).text
    assert "<h1>1 result " in page
    assert "Then 2 more without all of your words." in page
    reply = client.get(f"/api/v1/topics/{topic.slug}/resources/", {"q": "soil compaction"}).json()
    assert (reply["count"], reply["partial_count"]) == (3, 2)


def test_a_site_with_only_unknown_words_finds_nothing(topic):
    publish(topic, url="https://example.org/1")
    assert titles(topic, "site:example.org qqa qqb qqc qqd qqe") == []


def test_a_contraction_is_neither_respelt_nor_required(topic):
    publish(topic, "Why oak does not dry")
    found = results(topic, "oak doesn't dry")
    assert (found.did_you_mean, found.complete_count) == (None, 1)


def test_an_author_is_one_person_in_any_order(topic):
    publish(topic, "His", authors=["Smith, John A."])
    publish(topic, "Theirs", authors=["John Doe", "Mary Smith", "Pat O'Brien"])
    assert titles(topic, 'author:"John Smith"') == ["His"]
    assert titles(topic, "author:(obrien OR nobody)") == ["Theirs"]
