"""What the clients share: one bounded request for JSON."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import unquote, urlencode, urlsplit

from canon.proxy import service_proxy_url
from canon.urls import address
from crawler.fetching.client import Fetcher, FetchError, Response
from crawler.fetching.wary_json import Json

MAX_ANSWER_BYTES = 20_000_000
MAX_ANSWER_SECONDS = 30.0

# The operator chose the service, so it may be on a private network.
_ANYWHERE = ("0.0.0.0/0", "::/0")


class ServiceError(FetchError):
    """A service gave no usable answer. The message says what to do, and never holds a key or a password."""


@dataclass(frozen=True, slots=True)
class Service:
    """`advice` says what each status means at this service, where that is particular to it."""

    name: str
    base_url: str = field(repr=False)
    contact_url: str = ""
    advice: Mapping[int, str] = field(default_factory=dict)

    def ask(self, path: str, parameters: Mapping[str, str | int], *, expect: str, may_be_absent: bool = False) -> Json:
        """The answer, which must have the key `expect`. With `may_be_absent`, a 404 is an empty answer."""
        reply = self._get(path, parameters)
        if may_be_absent and reply.status == HTTPStatus.NOT_FOUND:
            return Json(None)
        if reply.status != HTTPStatus.OK:
            raise self._refusal(reply)
        try:
            answer = Json(json.loads(reply.body))
        except (ValueError, RecursionError):
            answer = Json(None)
        if answer[expect].value is None:
            raise ServiceError(f"What answers at {self._base} is not {self.name}. Check its address in the settings.")
        return answer

    @property
    def _base(self) -> str:
        """The service's address, less any credentials."""
        base = address(self.base_url)
        if not base:
            raise ServiceError(f"The address set for {self.name} must begin with http:// or https://.")
        return base.partition("?")[0].rstrip("/")

    def _get(self, path: str, parameters: Mapping[str, str | int]) -> Response:
        url = f"{self._base}{path}?{urlencode(parameters, errors='replace')}"
        headers = {"Accept": "application/json"}
        if credentials := urlsplit(self.base_url).netloc.rpartition("@")[0]:
            headers["Authorization"] = "Basic " + b64encode(unquote(credentials).encode()).decode()
        proxy = service_proxy_url(url)
        try:
            with Fetcher(self.contact_url, _ANYWHERE, MAX_ANSWER_BYTES, MAX_ANSWER_SECONDS, proxy) as fetcher:
                return fetcher.get(url, headers=headers)
        except FetchError as error:
            message = f"{self.name} gave no answer. {error} Check that it is running at {self._base}."
            raise ServiceError(message, transient=error.transient) from error

    def _refusal(self, reply: Response) -> ServiceError:
        transient = reply.status == HTTPStatus.TOO_MANY_REQUESTS or reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        if reply.status in self.advice:
            advice = self.advice[reply.status]
        elif reply.location:
            advice = f"It redirects to {reply.location.partition('?')[0]}, so correct its address in the settings."
        else:
            advice = "Try again later." if transient else f"Check that its address really is {self._base}."
        message = f"{self.name} answered with status {reply.status}. {advice}"
        return ServiceError(message, transient=transient)
