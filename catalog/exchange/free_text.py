"""Lists as people type them: with bullets, headings and several items on a line, or as a table with a header."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from catalog.exchange.rows import BadFile, BadRow, Row
from catalog.exchange.safe_csv import unguarded
from catalog.exchange.tables import Table, TableRow, find_table, sheet_lines
from catalog.exchange.uploads import Content, lines_in
from catalog.exchange.vocabulary import meaning, our_names

_ROWS_SAMPLED = 20
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_BULLET = re.compile(
    r"\A\s*+(?:[•◦▪■●○‣⁃·\uf0b7\uf0a7]|(?:[-–—*+]|\(?[0-9]{1,5}[.)])(?=\s)|o(?=\t))\s*(?:\[[ xX]\]\s)?"
)
# A comma between digits, as in 2,4-D, separates nothing.
_CELL = re.compile(r'[ ]*+(?:"((?:[^"]|"")*+)"[ ]*+(?=[\t,;]|\Z)|((?:[^\t,;]|(?<=[0-9]),(?=[0-9]))*+))[\t,;]?')
_QUOTES = ('""', "''", "“”", "‘’", "„“", "«»")


def tidy(item: str) -> str:
    """An item without its bullet, the quotes round it, or what cannot be seen."""
    text = " ".join(_BULLET.sub("", _INVISIBLE.sub("", unguarded(item))).split())
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def lines_of(content: Content) -> Iterator[TableRow]:
    """The lines that are not blank. A line of text is one cell."""
    if isinstance(content, str):
        texts = (_BULLET.sub("", line.rstrip("\r\n")) for line in lines_in(content))
        return (TableRow(number, [text]) for number, text in enumerate(texts, start=1) if text.strip())
    return (line for rows in content.values() for line in sheet_lines(rows))


def cells_in(text: str) -> list[str]:
    return [in_quotes.replace('""', '"') or bare for in_quotes, bare in _CELL.findall(text)]


def is_heading(text: str) -> bool:
    return text.endswith(":") or text.startswith(("# ", "##"))


def sorted_items(
    content: Content, columns: str, item: str, kind: str, kinds: str, remarks: list[BadRow]
) -> Iterator[Row | BadRow]:
    """The items of a list in which each may be of a kind, named in a column, after the item or in a heading above it.

    `columns` and `kinds` are sections of the vocabulary; `item` and `kind` are two of the columns.
    """
    table = find_table(content, columns, {item})
    if table and not _names_kinds([cell for cell in table.header.cells if cell.strip()], kinds):
        remarks += [*_titles(table), *table.remarks]
        yield from table.rows()
        return
    if not table and (header := _header_without(item, content, columns, kind, kinds)):
        raise BadFile(f"The header in row {header.number} has no column “{item}”. Add one, or rename one.")
    headings: Mapping[int, str] = {}
    for line in lines_of(content):
        cells = dict(enumerate(map(tidy, cells_in(line.cells[0]) if isinstance(content, str) else line.cells)))
        cells = {place: cell for place, cell in cells.items() if cell}
        texts = list(cells.values())
        if _names_kinds(texts, kinds):
            headings = cells
        elif len(texts) == 1 and is_heading(texts[0]):
            continue
        elif len(texts) > 1 and len(headings) < 2 and meaning(kinds, texts[1]):
            yield Row(line.number, {item: texts[0], kind: texts[1], "aliases": ";".join(texts[2:])})
        else:
            for place, text in cells.items():
                above = headings.get(place, "") if len(headings) > 1 else "".join(headings.values())
                yield Row(line.number, {item: text, kind: above})


def _header_without(item: str, content: Content, columns: str, kind: str, kinds: str) -> TableRow | None:
    """The header of a table that has only the lesser columns. A line such as "type, size" may be plain items."""
    if not (table := find_table(content, columns, our_names(columns) - {item})):
        return None
    is_wide = sum(map(bool, map(str.strip, table.header.cells))) > 1
    rows = [row.values for row in islice(table.rows(), _ROWS_SAMPLED) if isinstance(row, Row)]
    given = [row[kind] for row in rows if row.get(kind)]
    if given and all(meaning(kinds, text) for text in given):
        is_header = is_wide or not table.above()
    else:
        is_header = is_wide and bool(rows) and not table.above() and bool(table.columns.keys() - {kind})
    return table.header if is_header else None


def _names_kinds(texts: Sequence[str], kinds: str) -> bool:
    """A lone word, such as "core", may be an item itself."""
    if not texts or not all(meaning(kinds, text) for text in texts):
        return False
    return len(texts) > 1 or is_heading(texts[0]) or not texts[0].isalpha()


def _titles(table: Table) -> list[BadRow]:
    """With one column, the header may really be an item, and so may what stands above it."""
    if len(table.header.cells) > 1 or not table.above():
        return []
    return [BadRow(table.header.number, "It was taken as the header, and what is above it as a title.")]
