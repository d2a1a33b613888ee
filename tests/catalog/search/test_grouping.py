import io
import random
from dataclasses import replace

import pytest
from django.core.management import call_command

from catalog.moderation import decisions
from catalog.search import facets
from catalog.search.grouping import GroupedResults
from catalog.search.request import Search
from tests.catalog.publishing import counts, part_of, publish, results
from tests.factories import make_resource

BOOK = "https://press.example/kilns/"


def listed(topic, text="", **options):
    groups = GroupedResults(topic, Search(text, **options)).groups
    return [(g.hit and g.hit.resource.title, [part.resource.title for part in g.parts], g.part_count) for g in groups]


def test_a_work_is_listed_once_with_its_best_parts_though_it_does_not_match_itself(topic):
    publish(topic, "The Book", url=BOOK, other_urls=[BOOK + "index"])
    publish(topic, "Solar", **part_of(BOOK + "index"))
    for number in range(4):
        publish(topic, f"Chapter {number}", text="solar" + " filler" * 20 * (number + 1), **part_of(BOOK))
    publish(topic, "Sawing", **part_of(BOOK))
    make_resource(topic, "Solar, pending", **part_of(BOOK))
    assert listed(topic, "solar") == [("The Book", ["Solar", "Chapter 0", "Chapter 1"], 5)]
    assert len(listed(topic, "solar", part_of=BOOK)) == results(topic, "solar").count == 5


def test_with_no_words_parts_come_in_the_order_of_the_contents(topic):
    for title, position in (("Unplaced", 0), ("Second", 2), ("First", 1)):
        publish(topic, title, **part_of(BOOK, position))
    assert listed(topic) == [(None, ["First", "Second", "Unplaced"], 3)]
    assert [title for title, *_ in listed(topic, part_of=BOOK)] == ["First", "Second", "Unplaced"]
    assert listed(topic, "second") == [("Second", [], 0)]


def test_a_work_heads_its_parts_only_while_it_is_approved(topic):
    book = make_resource(topic, "The Book", url=BOOK)
    publish(topic, "One", **part_of(BOOK, 1))
    publish(topic, "Two", **part_of(BOOK, 2))
    assert listed(topic) == [(None, ["One", "Two"], 2)]
    decisions.approve(book, None)
    assert listed(topic) == [("The Book", ["One", "Two"], 2)]
    decisions.reject(book, None)
    assert listed(topic) == [(None, ["One", "Two"], 2)]


def test_sections_belong_to_the_book_and_works_that_are_parts_of_each_other_are_one(topic):
    publish(topic, "The Book", url=BOOK)
    publish(topic, "Chapter", url=BOOK + "1", **part_of(BOOK, 1))
    publish(topic, "Section", **part_of(BOOK + "1", 2))
    publish(topic, "Hen", url=BOOK + "hen", **part_of(BOOK + "egg"))
    publish(topic, "Egg", url=BOOK + "egg", **part_of(BOOK + "hen"))
    publish(topic, "Itself", url=BOOK + "self", **part_of(BOOK + "self"))
    assert sorted(sorted([title, *parts]) for title, parts, _ in listed(topic)) == [
        ["Chapter", "Section", "The Book"],
        ["Egg", "Hen"],
        ["Itself"],
    ]
    assert [title for title, *_ in listed(topic, part_of=BOOK + "1")] == ["Section"]


@pytest.mark.parametrize("search", [Search(), Search("kiln"), Search("solar kiln"), Search("kiln", sort="date")])
def test_counts_facets_and_pages_agree_with_what_is_listed(topic, search, monkeypatch):
    monkeypatch.setitem(facets.MAX_LISTED_VALUES, "keyword", 3)
    chance, work_of = random.Random(1), {}
    for number in range(40):
        work = f"{BOOK}{chance.randrange(5)}" if number > 2 and number % 3 else None
        resource = publish(
            topic,
            chance.choice(["Kiln", "Kiln", "Kiln", "Solar", "Solar kiln", "Saw"]),
            url=f"{BOOK}{number}" if number < 3 else None,
            published=chance.choice(["2020", "2021", "2022"]),
            categories=chance.sample(["Milling", "Pests", "Furniture"], chance.randrange(3)),
            keywords=dict.fromkeys(chance.sample("abcdef", 2), 1),
            **part_of(work) if work else {},
        )
        work_of[resource.pk] = work or resource.url

    def works(chosen):
        flat = results(topic, search.text, **chosen)
        return {work_of[pk] for pk in flat.ids(0, flat.count)}

    found = GroupedResults(topic, replace(search, page_size=4))
    pages = [GroupedResults(topic, replace(found.search, page=page + 1)).groups for page in range(found.pages)]
    groups = [group for page in pages for group in page]
    assert sorted(work_of[(group.hit or group.parts[0]).resource.pk] for group in groups) == sorted(works({}))
    assert found.count == len(groups) < found.resource_count
    assert [group.partial for group in groups] == sorted(group.partial for group in groups)
    for facet in ("year", "category", "keyword"):
        assert all(len(works({facet: value})) == count for value, count in counts(found, facet).items())
    commonest = sorted((len(works({"keyword": keyword})) for keyword in "abcdef"), reverse=True)[:3]
    assert list(counts(found, "keyword").values()) == commonest


def test_the_command_lists_a_work_once(topic):
    publish(topic, "The Book", url=BOOK)
    for number in range(1, 6):
        publish(topic, f"Kiln {number}", url=f"{BOOK}{number}", **part_of(BOOK, number))
    call_command("search", "wood", stdout=(out := io.StringIO()), stderr=io.StringIO())
    assert out.getvalue().split("\n  ")[:3] == ["The Book", BOOK, f"- Kiln 1: {BOOK}1"]
    assert "- and 2 more" in out.getvalue()
