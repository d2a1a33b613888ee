"""Sites beside the frozen web whose pages on birds can be read only by the browser, or only by OCR."""

import json
import random
import shutil
import sys
import threading
from itertools import pairwise

from tests.files import Text
from tests.scans import scanned
from tests.web import Response, Site

SCRIPTED_HOST, SCANNED_HOST = "127.0.2.1", "127.0.2.2"
DATA_SECONDS = 1  # that a page's script waits for its text, so that there is time to kill its worker
OPENING = "This seabird is a bird with grey plumage. The species builds a nest, and each clutch has one egg."
WORDS = "cliff harbour island meadow river valley forest marsh shore field garden lake hill dune reef wood".split()  # noqa: SIM905
SHELL = """<!doctype html><html lang="en"><title>Loading</title><div id="root"></div><script>
fetch("/data/%d").then(reply => reply.json()).then(page => {
  document.title = page.title;
  root.innerHTML = `<main><h1>${page.title}</h1><p>${page.text}</p></main>`;
})</script>"""


class ScriptsAndScans:
    """So many of each. `is_rendering` is set whenever a page's script asks for its text."""

    def __init__(self, stack, count):
        self.browser = shutil.which("chromium") or shutil.which("chromium-browser")
        if not (self.browser and shutil.which("tesseract")):
            sys.exit("Chromium and tesseract must be on the PATH.")
        self.is_rendering = threading.Event()
        self._sites = scripted, scans = [stack.enter_context(Site(host)) for host in (SCRIPTED_HOST, SCANNED_HOST)]
        scripted.handle("/data/", self._data)
        self.pages = [scripted.serve(f"/bird/{number}", SHELL % number) for number in range(count)]
        self.scans = [
            scans.serve(f"/scan/{number}.pdf", _scan(number), content_type="application/pdf") for number in range(count)
        ]

    def take_smallest_gap(self):
        """Between two requests to one host, since this was last called."""
        moments = [sorted(request.start for request in site.requests) for site in self._sites]
        for site in self._sites:
            site.requests.clear()
        return min(later - earlier for each in moments for earlier, later in pairwise(each))

    def _data(self, request):
        self.is_rendering.set()
        self._sites[0].pause(DATA_SECONDS)
        title, text = _words(request.path)
        return Response(json.dumps({"title": title, "text": text}), content_type="application/json")


def _scan(number):
    title, text = _words(number)
    return scanned([Text(title, size=20, bold=True), Text(text, size=12)])


def _words(seed):
    """A title and a text that are no near copy of any other seed's."""
    pick = random.Random(seed).choice
    sentences = [f"It flies from the {pick(WORDS)} to the {pick(WORDS)} by the {pick(WORDS)}." for _ in range(15)]
    return f"A bird of {', '.join(pick(WORDS) for _ in range(4))} and sea", " ".join([OPENING, *sentences])
