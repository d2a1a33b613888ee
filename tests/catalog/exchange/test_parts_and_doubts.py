import pytest
import rispy

from catalog.exchange.formats import FORMATS
from catalog.exchange.importing import import_records
from catalog.moderation import decisions
from tests.catalog.exchange.bringing import entries, exported, load
from tests.catalog.publishing import part_of, publish
from tests.factories import make_resource, make_topic

BOOK = "https://press.example/kilns/"
AUTHORS = {"authors": ["Reyes, Ana", "Forest Service"], "corporate_authors": ["Forest Service"]}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("kind", ["book or chapter", "guide", "poster", "web article", "conference paper"])
def test_parts_organisations_and_doubts_load_again(topic, name, kind):
    given = {"type": kind, "publisher": "", "doubtful": ["title"], "aside": "contents", **AUTHORS, **part_of(BOOK, 3)}
    make_resource(topic, **given)
    copy = make_topic("copy")
    assert load(copy, exported(topic, name, "pending"), f"file.{FORMATS[name].extension}").problems() == []
    assert copy.resources.values(*given).get() == given


def test_reference_managers_get_a_chapter_of_a_book_by_an_organisation(topic):
    publish(topic, type="book or chapter", publisher="Press", **AUTHORS, **part_of(BOOK))
    (entry,) = rispy.loads(exported(topic, "ris"))
    assert (entry["type_of_reference"], entry["secondary_title"], entry["publisher"]) == (
        "CHAP",
        "The Kiln Book",
        "Press",
    )
    bibtex = exported(topic, "bibtex")
    assert bibtex.startswith("@incollection")
    assert "author = {Reyes, Ana and {Forest Service}},\n  booktitle = {The Kiln Book}," in bibtex


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"TY  - SLIDE\nM3  - Poster\nAU  - Jan Vries\nAU  - Forest Service,\nUR  - {BOOK}\nER  - \n", "poster"),
        (f"@manual{{a,\n author = {{{{Jan}} {{Vries}} and {{Forest Service}}}},\n url = {{{BOOK}}}\n}}", "guide"),
        (f"url,type,authors,corporate author\n{BOOK},Handbook,Jan Vries,Forest Service\n", "guide"),
    ],
)
def test_other_programs_marks_for_organisations_guides_and_posters_are_read(text, kind):
    (entry,) = entries(text)
    assert entry.details == {"type": kind, "authors": ["Jan Vries", "Forest Service"]}
    assert entry.corporate_authors == ["Forest Service"]


def test_no_import_attaches_a_part_that_a_person_detached(topic):
    resource = make_resource(topic, **part_of(BOOK))
    decisions.edit(resource, None, {"part_of_title": "", "part_of_url": ""})
    report = import_records(topic, [{"url": resource.url, "part_of": {"title": "Kilns", "url": BOOK}}])
    assert topic.resources.get().part_of_key is None
    assert report.problems()[0].endswith("keeps its own: part of.")


def test_a_larger_work_has_no_address_or_a_web_address_of_its_own(topic):
    works = [{"title": "Kilns"}, {"url": BOOK + "1"}, {"url": "javascript:x"}, "Kilns", {"link": BOOK}]
    report = import_records(topic, [{"url": f"{BOOK}{n}", "part_of": work} for n, work in enumerate(works)])
    assert (report.added, len(report.remarks), report.bad) == (2, 1, 3)
    assert not topic.resources.exclude(part_of_key=None).exists()
