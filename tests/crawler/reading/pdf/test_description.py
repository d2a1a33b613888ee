"""Records of reports, guides and other works that are not papers."""

from io import BytesIO

import pytest
from PIL import Image

from crawler.reading.document import Source
from crawler.reading.synopsis import synopsis
from tests.files import PROSE, SLIDE, Text, pdf

TITLE = "Street Trees as Timber"
COVER = [Text(TITLE, 28, top=250)]
BODY = [Text(PROSE)] * 4


def lines(*texts, size=11, top=400, step=40):
    return [Text(text, size, top=top + step * place) for place, text in enumerate(texts)]


def record(document):
    return document.title, document.authors, document.published, document.publisher


@pytest.mark.parametrize(
    ("imprint", "authors", "published", "publisher"),
    [
        (["Authors: Ann Reed, Tom Lind", "© 2019 Timberwatch. All rights reserved."], 2, "2019", "Timberwatch"),
        (["Published by the Sample Wood Council", "First published March 2019"], 0, "2019-03", "Sample Wood Council"),
        (
            ["Suggested citation:", f"Reed, A. and T. Lind. 2019. {TITLE}. Sample Wood Council."],
            2,
            "2019",
            "Sample Wood Council",
        ),
        (
            ["Impressum", "Herausgeber:\nUmweltbundesamt", "Autoren:\nAnna Weber\nJörg Lind", "Stand: Mai 2019"],
            2,
            "2019-05",
            "Umweltbundesamt",
        ),
        (
            ["Édité par l'Agence régionale du bois", "Rédaction : Anne Roux et Luc Petit", "Dépôt légal : juin 2019"],
            2,
            "2019-06",
            "Agence régionale du bois",
        ),
        (
            ["Edita: Ministerio de Agricultura, Pesca y Alimentación", "Autores: Ana Ruiz y Luis Soto", "Madrid, 2019"],
            2,
            "2019",
            "Ministerio de Agricultura, Pesca y Alimentación",
        ),
        (
            ["Auteurs:\nAnna de Vries, Joost Lind", "Uitgever: Instituut voor Bos en Hout", "© 2019"],
            2,
            "2019",
            "Instituut voor Bos en Hout",
        ),
    ],
)
def test_the_imprint_page_completes_a_bare_cover(read, imprint, authors, published, publisher):
    report = read(pdf(COVER, lines(*imprint, size=9, step=60), BODY, CreationDate="D:20230101"))
    assert (len(report.authors), report.published, report.publisher) == (authors, published, publisher)


@pytest.mark.parametrize(
    ("head", "foot", "university"),
    [
        (
            "Technische Universität Musterstadt\nFakultät für Holz",
            ["vorgelegt von", "Anna Lind", "Betreuer:\nProf. Dr. Karl Roth\nDr. Eva Kern"],
            "Technische Universität Musterstadt",
        ),
        (
            "UNIVERSIDADE FEDERAL DO EXEMPLO\nDEPARTAMENTO DE SOLOS",
            ["ANNA LIND", "Orientador: Prof. Dr. Carlos Lima\nMaria Souza"],
            "Universidade Federal do Exemplo",
        ),
        (
            "Department of Forestry\nUniversity of Sample",
            ["Anna Lind", "Supervisors\nKarl Roth\nEva Kern"],
            "University of Sample",
        ),
    ],
)
def test_a_thesis_is_its_students_and_its_universitys(read, head, foot, university):
    thesis = read(pdf([Text(head, 14), *COVER, *lines(*foot, size=12), Text("2019", 12, top=760)], BODY))
    assert (record(thesis), thesis.doubtful) == ((TITLE, ("Anna Lind",), "2019", university), ())


def test_a_title_keeps_its_lead_in_and_leaves_out_its_date(read):
    guide = read(pdf([Text("A Guide to", 16, top=215), Text(f"{TITLE}\nMarch 2019", 28, top=250)], BODY))
    assert (guide.title, guide.published, guide.type) == (f"A Guide to {TITLE}", "2019-03", "guide")


def test_a_phrase_under_the_title_is_no_author(read):
    assert read(pdf([*COVER, *lines("Fiscal Year", "Land Use")], BODY, Author="Scheduling Program")).authors == ()


def test_a_slide_names_its_speakers_body_and_not_the_conferences_host(read):
    credit = "Ann Reed, Sample Wood Council"
    event = "Fifth Timber Conference\nSociety of Sawyers\n3 May 2019"
    slides = read(pdf([Text(TITLE, 30), *lines(credit, event, top=200, step=100)], [Text("Ash", 30)], size=SLIDE))
    assert record(slides) == (TITLE, ("Ann Reed",), "2019-05-03", "Sample Wood Council")


def test_a_poster_is_not_dated_from_its_text(read):
    byline = Text("A. Reed – Sample Wood Council | T. Lind – Elm University", 30, width=2000)
    text = Text(f"The first survey was made in May 1903 and has since been lost. {PROSE * 3}", 24, width=2000)
    poster = read(pdf([Text(TITLE, 80, top=120, width=2000), byline, text], size=(2384, 3370)))
    assert (record(poster), poster.type) == ((TITLE, ("A. Reed", "T. Lind"), "", "Sample Wood Council"), "poster")


def test_what_only_the_properties_say_is_a_guess(read):
    report = read(pdf(COVER, BODY, Author="Tom Lind", CreationDate="D:20230101"))
    assert (report.authors, report.published, report.doubtful) == ((), "2023", ("authors", "published"))
    assert report.runners_up["authors"] == (("Tom Lind",),)


def test_a_body_is_known_by_its_own_address(read):
    back = lines("Ask Street Sawyers for advice.", "info@streetsawyers.org")
    leaflet = read(pdf([*COVER, *BODY], back))
    assert (leaflet.publisher, leaflet.doubtful) == ("Street Sawyers", ("publisher",))


def test_a_credited_body_is_a_corporate_author(read):
    report = read(pdf([*COVER, *lines("Prepared by the Sample Wood Council")], BODY))
    assert report.authors == report.corporate_authors == ("Sample Wood Council",)


@pytest.mark.parametrize(
    "heading",
    [[Text("Foreword", 14), Text("It is my pleasure to write these few words."), Text("Executive Summary", 14)], []],
)
def test_the_synopsis_is_not_the_disclaimer(read, heading):
    notice = Text("The findings do not necessarily reflect those of the council, which paid for some of the work.")
    report = read(pdf(COVER, [notice], [*heading, Text(PROSE)]))
    assert synopsis(report, lambda _: 0)[:40] == PROSE[:40]


@pytest.mark.parametrize("note", ["Data availability: see doi:10.1234/set.77.", "Scripts: doi:10.5281/zenodo.77"])
def test_the_doi_of_a_works_data_is_not_its_own(read, note):
    assert read(pdf([*COVER, *BODY, *lines(note, "doi:10.1234/ash.5", size=8, top=640)])).doi == "10.1234/ash.5"


def test_the_first_page_is_drawn_only_when_a_pdf_is_studied(reader):
    skimmed = reader.skim(source := Source(pdf(COVER, BODY)))
    picture = Image.open(BytesIO(reader.study(source, skimmed).thumbnail))
    assert (skimmed.thumbnail, picture.format, picture.height) == (b"", "JPEG", 600)


def test_a_page_that_cannot_be_drawn_costs_only_its_thumbnail(reader):
    studied = reader.study(Source(b"%PDF-1.4"), reader.skim(Source(pdf(COVER, BODY))))
    assert (studied.thumbnail, studied.type, studied.notes) == (b"", "report", ())


def test_a_memorandum_is_known_by_its_subject_and_sender(read):
    head = lines("FROM: Ann Reed, Planner", "DATE: March 3, 2020", f"SUBJECT: {TITLE}", top=120, step=16)
    assert record(read(pdf([Text("MEMORANDUM", 20), *head, Text(PROSE * 4, top=220)]))) == (
        TITLE,
        ("Ann Reed",),
        "2020-03-03",
        "",
    )


def test_a_degree_that_ends_a_line_does_not_begin_the_next_name(read):
    report = read(pdf([*COVER, *lines("Prepared by:\nAnn Reed, P.E.\nTom Lind, Jr.\nEva Kern")], BODY))
    assert report.authors == ("Ann Reed", "Tom Lind", "Eva Kern")


@pytest.mark.parametrize(
    ("parts", "sizes"),
    [
        (["Quick Guide", "for Milling Street Trees"], [20, 30]),
        (["Urban Sawmill", "User Manual"], [20, 30]),
        (["Timber", "Drying and Grading"], [30, 20]),
    ],
)
def test_a_title_may_be_set_in_several_sizes(read, parts, sizes):
    cover = [Text(parts[0], sizes[0], top=210), Text(parts[1], sizes[1], top=250), Text("Version 2.1", 20, top=285)]
    assert read(pdf(cover, BODY)).title == " ".join(parts)


def test_the_properties_complete_a_title_that_names_no_subject(read):
    guide = read(pdf([Text("User Guide", 28, top=250)], BODY, Title="Sawmill user guide"))
    assert (guide.title, "title" in guide.doubtful) == ("Sawmill user guide", True)


def test_behind_a_picture_the_running_head_is_a_better_guess_than_a_heading(read):
    pages = [[Text(TITLE, 8, top=30), Text(heading, 14, top=90), *BODY] for heading in ("Who Took Part", "First Steps")]
    report = read(pdf([], *pages))
    assert (report.title, "title" in report.doubtful) == (TITLE, True)


def test_a_column_of_authors_keeps_unfamiliar_names_and_drops_degrees(read):
    report = read(pdf([*COVER, *lines("Ann Reed\nHyoungmin Woo\nTom Lind\nEva Kern")], BODY))
    thesis = read(pdf([*COVER, *lines("Ann Reed, MSc BSc")], BODY))
    assert (len(report.authors), thesis.authors) == (4, ("Ann Reed",))


def test_without_a_byline_the_copyright_line_suggests_the_author(read):
    document = read(pdf([Text(TITLE, 20), *BODY, Text("Copyright (c) 2015-2019 Ann Reed. All rights reserved.", 8)]))
    assert (document.authors, "authors" in document.doubtful) == (("Ann Reed",), True)


def test_a_nickname_is_no_part_of_a_name(read):
    assert read(pdf([*COVER, *lines('Robert "Bob" Lind')], BODY)).authors == ("Robert Lind",)


def test_a_labelled_date_may_have_a_short_year(read):
    assert read(pdf([*COVER, *lines("Last revised: 5-14-18")], BODY)).published == "2018-05-14"


def test_a_kind_of_work_under_a_name_completes_the_title(read):
    page = [Text("TreeCount v1.3", 28, top=250), Text("User Manual", 18, top=300)]
    assert read(pdf(page, BODY)).title == "TreeCount v1.3 User Manual"


def test_a_session_number_is_no_part_of_the_title(read):
    assert read(pdf([Text(f"3A.4 {TITLE}", 18), *BODY])).title == TITLE
