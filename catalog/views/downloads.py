"""Any search, or one resource, as a file. A download never holds a source's text."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from catalog.api.throttling import DownloadThrottle
from catalog.models import Topic
from catalog.search.lookup import public_or_keeper
from catalog.search.request import read_search


@dataclass(frozen=True, slots=True)
class DownloadFormat:
    extension: str
    name: str
    use: str


RIS = DownloadFormat("ris", "RIS", "for Zotero, EndNote and Mendeley")
BIBTEX = DownloadFormat("bib", "BibTeX", "for LaTeX")
CSL_JSON = DownloadFormat("json", "CSL-JSON", "for Zotero and Pandoc")
CITATION_DOWNLOADS = (RIS, BIBTEX, CSL_JSON)
DOWNLOADS = (
    DownloadFormat("csv", "CSV", "for spreadsheets"),
    *CITATION_DOWNLOADS,
    DownloadFormat("jsonl", "JSON Lines", "for programs"),
)


@require_safe
def search_download(request: HttpRequest, slug: str, extension: str) -> HttpResponse | StreamingHttpResponse:
    from catalog.search.results import Results

    topic = get_object_or_404(Topic, slug=slug)
    if seconds := DownloadThrottle().seconds_to_wait(request):
        refusal = render(request, "site/too_many.html", {"topic": topic, "seconds": seconds}, status=429)
        refusal["Retry-After"] = seconds
        return refusal
    results = Results(topic, read_search(request.GET)[0])
    return _download(slug, extension, results.ids(0, results.count))


@require_safe
def resource_download(request: HttpRequest, slug: str, pk: int, extension: str) -> HttpResponseBase:
    resource = public_or_keeper(get_object_or_404(Topic, slug=slug), pk)
    if resource.pk != pk:
        return redirect("site:resource-download", slug, resource.pk, extension)
    return _download(f"{slug}-{pk}", extension, [resource.pk])


def _download(name: str, extension: str, ids: list[int]) -> StreamingHttpResponse:
    from catalog.exchange.exporting import public_records
    from catalog.exchange.formats import FORMATS

    for file_format in FORMATS.values():
        if file_format.extension == extension:
            return file_format.download(name, public_records(ids))
    raise Http404
