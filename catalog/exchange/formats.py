"""The formats in which resources can be taken away."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from django.http import StreamingHttpResponse

from catalog.exchange import bibtex, csl, jsonl, ris, safe_csv, sheets
from catalog.record import Record


@dataclass(frozen=True, slots=True)
class Format:
    content_type: str
    extension: str
    write: Callable[[Iterable[Record]], Iterator[str]]

    def download(self, name: str, records: Iterable[Record]) -> StreamingHttpResponse:
        """The records as a file to save. The name has no extension."""
        return safe_csv.download(f"{name}.{self.extension}", self.content_type, self.write(records))


FORMATS = {
    "jsonl": Format("application/x-ndjson; charset=utf-8", "jsonl", jsonl.write),
    "csv": Format(safe_csv.CONTENT_TYPE, "csv", sheets.write),
    "ris": Format("application/x-research-info-systems; charset=utf-8", "ris", ris.write),
    "bibtex": Format("application/x-bibtex; charset=utf-8", "bib", bibtex.write),
    "csl-json": Format("application/vnd.citationstyles.csl+json; charset=utf-8", "json", csl.write),
}
