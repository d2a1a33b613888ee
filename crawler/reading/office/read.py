"""Reads Office, OpenDocument, RTF and EPUB files, in the child process."""

from io import BytesIO
from itertools import takewhile
from zipfile import BadZipFile, ZipFile

import anydoc

from canon.url_causes import UrlCause
from crawler.reading.bibliography import doi_in, keywords_in, tidy_abstract
from crawler.reading.dates import date_of
from crawler.reading.document import Document, Source, Unreadable, UnsupportedFormat
from crawler.reading.front_lines import TABLE_FORMATS, described
from crawler.reading.limits import MAX_UNPACKED_BYTES
from crawler.reading.names import credited
from crawler.reading.office.blocks import Contents
from crawler.reading.office.properties import properties_of
from crawler.reading.text import paragraphs, squeezed
from crawler.reading.titles import as_heading, real_title

_LINES_BEFORE_TITLE = 6
_TOO_LARGE = f"The file would unpack to more than can be read safely ({MAX_UNPACKED_BYTES // 2**20} MB at most)."


def read_office(source: Source) -> Document:
    if source.body.startswith(b"PK"):
        _check_archive(source.body)
    contents = Contents(_converted(source.body))
    name: str = anydoc.format_from_bytes(source.body) or ""
    name = "xls" if name == "xlsx" and not source.body.startswith(b"PK") else name
    properties = properties_of(source.body)
    stated = Document(
        url=source.url,
        format=name,
        title=_title(real_title(properties.title), contents, is_table=name in TABLE_FORMATS),
        text=paragraphs("\n".join(contents.lines)),
        authors=credited(properties.authors),
        published=date_of(properties.date),
        abstract=tidy_abstract(properties.description),
        author_keywords=keywords_in(properties.keywords),
        doi=doi_in(properties.identifier),
        publisher=properties.publisher,
        language=properties.language,
    )
    return described(stated, source, contents.targets)


def _title(stated: str, contents: Contents, *, is_table: bool) -> str:
    """The title in the properties, else the first heading, else the first line that looks like one."""
    lines = [line for line in contents.lines[:_LINES_BEFORE_TITLE] if " | " not in line]
    if is_table:  # its headings are the names of its sheets
        above_table = takewhile(lambda line: " | " not in line, contents.lines[:2])
        return stated or next(
            filter(None, (as_heading(line) for line in above_table if line not in contents.headings)), ""
        )
    first = as_heading(lines[0]) if lines else ""
    heading = next(filter(None, (as_heading(line) for line in lines if line in contents.headings)), "")
    # A title that was only made large and bold stands before the headings of the sections.
    shown = first if len(first.split()) > len(heading.split()) else heading or first
    return shown if not stated or (squeezed(shown).startswith(squeezed(stated)) and len(stated) > 40) else stated


def _check_archive(body: bytes) -> None:
    try:
        with ZipFile(BytesIO(body)) as archive:
            entries = archive.infolist()
    except BadZipFile as error:
        raise Unreadable("The file is cut short or damaged.") from error
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise Unreadable(_TOO_LARGE, cause=UrlCause.TOO_LARGE)


def _converted(body: bytes) -> anydoc.Document:
    try:
        return anydoc.to_document(body)
    except anydoc.EncryptedError as error:
        raise Unreadable("The file is encrypted, and needs a password.", cause=UrlCause.ENCRYPTED) from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(_TOO_LARGE, cause=UrlCause.TOO_LARGE) from error
    except anydoc.UnsupportedError as error:
        raise UnsupportedFormat("The file is not in a format that can be read.") from error
    except anydoc.ConvertError as error:
        raise UnsupportedFormat("The file is cut short or damaged.", cause=UrlCause.DAMAGED) from error
