"""What a sample site answers at each address."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from email.utils import formatdate
from http import HTTPStatus
from pathlib import PurePosixPath
from string import Template
from threading import Event

from knowledgebase.samples.pages import render_page
from knowledgebase.samples.pdf import render_pdf
from knowledgebase.samples.scenes import FRAME_SECONDS, current_frame, photograph
from knowledgebase.samples.sites import SampleCamera, SamplePage, SampleSite

HTML = "text/html; charset=utf-8"
NO_CACHE = {"Cache-Control": "no-cache"}
NOT_FOUND = SamplePage("Page not found", "There is nothing at this address.")


@dataclass(frozen=True, slots=True)
class SampleResponse:
    content_type: str
    body: bytes | Iterable[bytes]
    headers: Mapping[str, str] = field(default_factory=dict)
    status: HTTPStatus = HTTPStatus.OK


@dataclass(frozen=True, slots=True)
class Publisher:
    sites: Mapping[str, SampleSite]
    origins: Mapping[str, str]  # each site's scheme, host and port, by its key
    closing: Event  # ends the streams

    def reply(self, site: SampleSite, path: str) -> SampleResponse:
        if path == "/robots.txt":
            return SampleResponse("text/plain", site.robots.encode())
        if path in site.pages:
            return self._page(site, path)
        file = PurePosixPath(path)
        if str(file.parent) == "/cameras" and (camera := site.cameras.get(file.stem)):
            if file.suffix == ".mjpg":
                return SampleResponse("multipart/x-mixed-replace; boundary=frame", self._stream(camera), NO_CACHE)
            if file.suffix == ".jpg":
                taken = current_frame()
                headers = {**NO_CACHE, "Last-Modified": formatdate(taken, usegmt=True)}
                return SampleResponse("image/jpeg", photograph(camera, taken), headers)
        return SampleResponse(HTML, render_page(site, NOT_FOUND).encode(), status=HTTPStatus.NOT_FOUND)

    def _page(self, site: SampleSite, path: str) -> SampleResponse:
        page = self._completed(site.pages[path])
        if path.endswith(".pdf"):
            return SampleResponse("application/pdf", render_pdf(site, page))
        return SampleResponse(HTML, render_page(site, page).encode(), NO_CACHE if page.technique == "no-cache" else {})

    def _completed(self, page: SamplePage) -> SamplePage:
        if page.copy_of:
            key, _, path = page.copy_of.partition("/")
            page = replace(page, body=self.sites[key].pages[f"/{path}"].body + page.body)
        return replace(
            page,
            body=Template(page.body).substitute(self.origins),
            tags={name: Template(value).substitute(self.origins) for name, value in page.tags.items()},
        )

    def _stream(self, camera: SampleCamera) -> Iterator[bytes]:
        while not self.closing.is_set():
            jpeg = photograph(camera, current_frame())
            yield b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
            self.closing.wait(FRAME_SECONDS)
