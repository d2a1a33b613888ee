"""What calamine leaves out of .xlsx and .ods files: where cells link to, and the year from which days are counted."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree


class CellLink(NamedTuple):
    address: str
    label: str = ""  # what a formula shows


Position = tuple[int, int]  # the row and the column, from 0
Links = dict[Position, CellLink]
Rows = Sequence[Sequence[str]]

_CELL = re.compile(r"(\$?)([A-Z]{1,3})(\$?)([0-9]+)")
_HYPERLINK = re.compile(r"HYPERLINK\s*\(", re.IGNORECASE)
# One part of a formula's argument: text or a cell, and then & or the end. OpenDocument writes A1 as [.A1].
_TERM = re.compile(r'\s*(?:"((?:[^"]|"")*+)"|(?:\[\.)?(\$?[A-Z]{1,3}\$?[0-9]+)\]?)\s*([&,;)])')


def counts_from_1904(book: ZipFile) -> bool:
    """As Excel for Mac did until 2011."""
    if "xl/workbook.xml" in book.namelist():
        return any(each.get("date1904") in ("1", "true") for each in _elements(book, "xl/workbook.xml", "workbookPr"))
    return any(
        _attribute(each, "date-value").startswith("1904") for each in _elements(book, "content.xml", "null-date")
    )


def links_in(book: ZipFile, sheets: Mapping[str, Rows]) -> dict[str, Links]:
    """By the names of the sheets, whose cells a formula may refer to."""
    if "xl/workbook.xml" not in book.namelist():
        return _opendocument_links(book, sheets)
    parts = _relationships(book, "xl/workbook.xml")
    return {
        name: _excel_links(book, posixpath.join("/xl", parts[_attribute(sheet, "id")])[1:], sheets[name])
        for sheet in _elements(book, "xl/workbook.xml", "sheet")
        if (name := sheet.get("name", "")) in sheets
    }


def formula_link(formula: str, rows: Rows, shift: Position = (0, 0)) -> CellLink | None:
    """That of a HYPERLINK formula, if its address is made of text and cells. `shift` is how far it was copied."""
    arguments, start = [""], call.end() if (call := _HYPERLINK.search(formula)) else len(formula)
    while term := _TERM.match(formula, start):
        if term[2]:
            row, column = _position(term[2], shift)
            arguments[-1] += rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[row]) else ""
        else:
            arguments[-1] += term[1].replace('""', '"')
        if term[3] != "&":
            arguments.append("")
        start = len(formula) if term[3] == ")" else term.end()
    whole = arguments[:-1]
    return CellLink(*whole[:2]) if whole else None


def _excel_links(book: ZipFile, part: str, rows: Rows) -> Links:
    targets = _relationships(book, part)
    links: Links = {}
    shared: dict[str | None, tuple[str, Position]] = {}  # a formula that was filled down is stored in its first cell
    for element in _elements(book, part, "c", "hyperlink"):
        if target := targets.get(_attribute(element, "id")):
            fragment = f"#{location}" if (location := element.get("location")) else ""
            links |= dict.fromkeys(_positions(element.get("ref", ""), rows), CellLink(target + fragment))
        elif (formula := element.find("{*}f")) is not None and _CELL.fullmatch(name := element.get("r", "")):
            here = _position(name)
            text, origin = formula.text or "", here
            if formula.get("t") == "shared":
                text, origin = shared.setdefault(formula.get("si"), (text, here))
            if link := formula_link(text, rows, (here[0] - origin[0], here[1] - origin[1])):
                links[here] = link
    return links


def _opendocument_links(book: ZipFile, sheets: Mapping[str, Rows]) -> dict[str, Links]:
    links: dict[str, Links] = {name: {} for name in sheets}
    next_row: dict[str, int] = {}
    for row in _elements(book, "content.xml", "table-row"):
        name = _attribute(next(row.iterancestors("{*}table"), row), "name")
        first, column = next_row.get(name, 0), 0
        next_row[name] = first + int(_attribute(row, "number-rows-repeated") or 1)
        for cell in row if name in sheets else ():
            anchors = (CellLink(_attribute(anchor, "href")) for anchor in cell.iter("{*}a"))
            if link := next(anchors, None) or formula_link(_attribute(cell, "formula"), sheets[name]):
                links[name][first, column] = link
            column += int(_attribute(cell, "number-columns-repeated") or 1)
    return links


def _positions(area: str, rows: Rows) -> Iterator[Position]:
    """The cells of an area such as A2:B3, as far as the sheet is filled."""
    corners = [_position(corner) for corner in area.split(":") if _CELL.fullmatch(corner)]
    for row in range(corners[0][0], min(corners[-1][0] + 1, len(rows))) if corners else ():
        yield from ((row, column) for column in range(corners[0][1], min(corners[-1][1] + 1, len(rows[row]))))


def _position(cell: str, shift: Position = (0, 0)) -> Position:
    fixed_column, letters, fixed_row, digits = _CELL.findall(cell)[0]
    column = sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return int(digits) - 1 + (0 if fixed_row else shift[0]), column - 1 + (0 if fixed_column else shift[1])


def _relationships(book: ZipFile, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    found = _elements(book, f"{folder}/_rels/{name}.rels", "Relationship")
    return {each.get("Id", ""): each.get("Target", "") for each in found}


def _elements(book: ZipFile, part: str, *names: str) -> Iterator[etree._Element]:
    """Each is emptied once it has been used, so that a large sheet is never held whole."""
    if part in book.namelist():
        with book.open(part) as file:
            for _, element in etree.iterparse(file, tag=[f"{{*}}{name}" for name in names], resolve_entities=False):
                yield element
                element.clear()


def _attribute(element: etree._Element, name: str) -> str:
    """In whichever namespace."""
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), "")
