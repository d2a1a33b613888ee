import pytest
from django.core.exceptions import ValidationError

from canon.urls import url_key
from catalog.moderation import decisions
from tests.factories import make_resource


def test_an_edit_ends_one_doubt_an_approval_ends_all_and_undoing_restores_them(topic):
    doubts = {"doubtful": ["title", "published"], "runners_up": {"title": ["Other"], "published": ["1903"]}}
    resource = make_resource(topic, **doubts)
    edit = decisions.edit(resource, None, {"title": "Other"})
    assert (resource.doubtful, resource.runners_up) == (["published"], {"published": ["1903"]})
    approval = decisions.approve(resource, None)
    assert (resource.doubtful, resource.runners_up) == ([], {})
    for decision in (approval, edit):
        decisions.undo(decision, None)
    assert topic.resources.values("doubtful", "runners_up").get() == doubts


def test_organisations_are_always_among_the_authors(topic):
    resource = make_resource(topic, authors=["Ann Lee", "FAO", "Kew"], corporate_authors=["FAO"])
    decisions.edit(resource, None, {"corporate_authors": ["Kew", "FAO"]})
    assert (resource.corporate_authors, "authors" in resource.edited_fields) == (["FAO", "Kew"], True)
    decisions.edit(resource, None, {"authors": ["Ann Lee", "Kew"]})
    assert resource.corporate_authors == ["Kew"]
    with pytest.raises(ValidationError, match="not one of the authors"):
        decisions.edit(resource, None, {"corporate_authors": ["FAO"]})


def test_a_part_is_attached_and_detached(topic):
    book, part = make_resource(topic, "Soils", url="https://books.org/soils"), make_resource(topic)
    decisions.edit(part, None, {"part_of_url": "books.org/soils"})
    assert (part.part_of_title, part.part_of_url, part.part_of_key) == ("Soils", book.url, url_key(book.url))
    assert part.edited_fields == ["part_of_title", "part_of_url"]
    detaching = decisions.edit(part, None, {"part_of_url": ""})
    assert (part.part_of_title, part.part_of_key) == ("", None)
    decisions.undo(detaching, None)
    assert topic.resources.get(part_of_key=url_key(book.url)).part_of_title == "Soils"


@pytest.mark.parametrize(
    "edits",
    [
        {"part_of_url": "https://unknown.org/"},
        {"part_of_title": "Soils", "part_of_url": "javascript:alert(1)"},
        {"part_of_title": "Soils", "part_of_url": "https://a.org/self"},
    ],
)
def test_a_larger_work_needs_a_title_and_an_address_of_its_own(topic, edits):
    with pytest.raises(ValidationError):
        decisions.edit(make_resource(topic, url="https://a.org/self"), None, edits)


def test_a_book_that_is_not_online_is_named_by_its_title_alone(topic):
    chapter = make_resource(topic)
    decisions.edit(chapter, None, {"part_of_title": "Soils"})
    assert (chapter.part_of_title, chapter.part_of_url, chapter.part_of_key) == ("Soils", "", None)
    decisions.edit(chapter, None, {"part_of_title": ""})
    assert chapter.part_of_title == ""
