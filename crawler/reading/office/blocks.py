"""Flattens anydoc's model of a document into lines, headings and links."""

from collections.abc import Iterable

import anydoc

from crawler.reading.limits import MAX_TEXT_CHARS
from crawler.reading.text import one_line


class Contents:
    def __init__(self, document: anydoc.Document) -> None:
        self.headings: set[str] = set()
        self.targets: list[tuple[str, str]] = []
        self._chars = 0
        self.lines = self._blocks([*document.blocks, *(block for note in document.notes for block in note.blocks)])

    def _blocks(self, blocks: Iterable[anydoc.Block]) -> list[str]:
        lines: list[str] = []
        for block in blocks:
            if self._chars > MAX_TEXT_CHARS:
                break
            if block.table:
                lines += self._rows(block.table)
            elif block.list:
                lines += self._blocks(inner for item in block.list.items for inner in item.blocks)
            elif block.blocks:
                lines += self._blocks(block.blocks)
            elif line := one_line(block.text or self._inlines(block.content or ())):
                lines.append(line)
                self._chars += len(line)
                if block.kind == "heading":
                    self.headings.add(line)
        return lines

    def _rows(self, table: anydoc.Table) -> Iterable[str]:
        for row in table.grid:
            cells = [lines for slot in row if slot.cell and (lines := self._blocks(slot.cell.blocks))]
            if table.kind == "layout" or len(cells) == 1:
                yield from (line for lines in cells for line in lines)
            elif cells:
                yield " | ".join(" ".join(lines) for lines in cells)

    def _inlines(self, inlines: Iterable[anydoc.Inline]) -> str:
        pieces = []
        for inline in inlines:
            text = " " if inline.kind == "line_break" else inline.text or self._inlines(inline.content or ())
            if inline.target and inline.target.kind == "external":
                self.targets.append((inline.target.value, text))
            pieces.append(text)
        return "".join(pieces)
