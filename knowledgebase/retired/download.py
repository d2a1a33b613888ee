"""Released functions of the download step that nothing of ours uses any more."""

import time

from crawler.fetching.response import Response
from crawler.frontier.polite_fetch import pause_after
from crawler.pipeline.results import HostUse


def turn_after(reply: Response) -> HostUse:
    return HostUse(time.time(), pause_after(reply))
