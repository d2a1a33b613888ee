"""Starts the browser, if one is set, and has it run a script."""

import os
from collections.abc import Iterator
from contextlib import closing

from django.conf import settings

from catalog.models import Topic
from crawler.fetching.browser.chromium import BrowserFault, Chromium, what_is_missing
from crawler.fetching.client import FetchError, Response
from crawler.models import Url
from knowledgebase.doctor.result import CheckResult, fault, ok, warning

TRIAL_PAGE = Response("http://doctor.invalid/", 200, {}, b"<body><script>document.write('ran'.repeat(99))</script>")


def examine_browser() -> Iterator[CheckResult]:
    if not settings.KB_BROWSER:
        if left := Url.objects.filter(state=Url.State.NEEDS_BROWSER, topic__in=Topic.objects.all()).count():
            yield ok(f"None is set. Pages that need JavaScript, and that KB_BROWSER would read: {left:,}.")
    elif missing := what_is_missing(settings.KB_BROWSER):
        yield fault(f"KB_BROWSER: {missing}")
    elif trouble := _trouble():
        yield fault(f"KB_BROWSER: {trouble}")
    elif os.geteuid() == 0:
        yield warning("KB_BROWSER works, but as root Chromium has no sandbox. Run knowledgebase as another user.")
    else:
        yield ok("KB_BROWSER works.")


def _trouble() -> str:
    with closing(Chromium(settings.KB_BROWSER)) as browser:
        try:
            return "" if "ranran" in browser.render(TRIAL_PAGE, lambda _: None) else "It does not run scripts."
        except BrowserFault as error:
            return f"It must be Chromium, and be allowed user namespaces for its sandbox. It said: {error.detail}"
        except FetchError as error:
            return str(error)
