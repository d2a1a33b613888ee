"""What the clients share: one bounded request for JSON."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import unquote, urlencode, urlsplit

from canon.proxy import service_proxy_url
from canon.url_causes import UrlCause
from canon.urls import address
from crawler.fetching.client import Fetcher, FetchError, Response
from crawler.fetching.wary_json import Json

MAX_ANSWER_BYTES = 20_000_000
MAX_ANSWER_SECONDS = 30.0
MIN_SECRET_CHARS = 8  # a shorter key is a placeholder, such as "x", for a server that needs none

# The operator chose the service, so it may be on a private network.
_ANYWHERE = ("0.0.0.0/0", "::/0")


class ServiceError(FetchError):
    """A service gave no usable answer. The message says what to do, and never holds a key or a password."""

    status: int | None = None  # if it answered with a refusal
    retry_after: float | None = None  # the seconds that it asked us to wait


@dataclass(frozen=True, slots=True)
class Service:
    """`advice` says what each status means at this service, where that is particular to it. 408 is any time-out."""

    name: str
    base_url: str = field(repr=False)
    contact_url: str = ""
    advice: Mapping[int, str] = field(default_factory=dict)
    key: str = field(default="", repr=False)  # sent as a bearer token
    max_bytes: int = MAX_ANSWER_BYTES
    max_seconds: float = MAX_ANSWER_SECONDS

    def ask(
        self,
        path: str,
        parameters: Mapping[str, str | int],
        *,
        expect: str,
        may_be_absent: bool = False,
        body: Mapping[str, object] | None = None,
    ) -> Json:
        """The answer, which must have the key `expect`. With `may_be_absent`, a 404 is an empty answer.

        A `body` is posted as JSON.
        """
        reply = self._request(path, parameters, body)
        if may_be_absent and reply.status == HTTPStatus.NOT_FOUND:
            return Json(None)
        if reply.status != HTTPStatus.OK:
            raise self._refusal(reply)
        try:
            answer = Json(json.loads(reply.body))
        except (ValueError, RecursionError):
            answer = Json(None)
        if answer[expect].value is None:
            name = self.name.replace("The ", "the ")
            raise ServiceError(f"What answers at {self._base} is not {name}. Check its address in the settings.")
        return answer

    def without_key(self, text: str) -> str:
        """For text from the service, which may repeat what it was sent."""
        return text.replace(self.key, "…") if len(self.key) >= MIN_SECRET_CHARS else text

    @property
    def _base(self) -> str:
        """The service's address, less any credentials."""
        base = address(self.base_url)
        if not base:
            raise ServiceError(f"The address set for {self.name} must begin with http:// or https://.")
        return base.partition("?")[0].rstrip("/")

    def _request(self, path: str, parameters: Mapping[str, str | int], body: Mapping[str, object] | None) -> Response:
        url = f"{self._base}{path}?{urlencode(parameters, errors='replace')}".removesuffix("?")
        headers = {"Accept": "application/json"}
        if credentials := urlsplit(self.base_url).netloc.rpartition("@")[0]:
            headers["Authorization"] = "Basic " + b64encode(unquote(credentials).encode()).decode()
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        proxy = service_proxy_url(url)
        try:
            with Fetcher(self.contact_url, _ANYWHERE, self.max_bytes, self.max_seconds, proxy) as fetcher:
                if body is None:
                    return fetcher.get(url, headers=headers)
                headers["Content-Type"] = "application/json"
                return fetcher.post(url, json.dumps(body).encode(), headers=headers)
        except FetchError as error:
            message = f"{self.name} gave no answer. {error} Check that it is running at {self._base}."
            if error.cause == UrlCause.TIMEOUT and HTTPStatus.REQUEST_TIMEOUT in self.advice:
                message += f" {self.advice[HTTPStatus.REQUEST_TIMEOUT]}"
            raise ServiceError(message, transient=error.transient, unreachable=error.unreachable) from error

    def _refusal(self, reply: Response) -> ServiceError:
        transient = reply.status == HTTPStatus.TOO_MANY_REQUESTS or reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        if reply.status in self.advice:
            advice = self.advice[reply.status]
        elif reply.location:
            advice = f"It redirects to {reply.location.partition('?')[0]}, so correct its address in the settings."
        else:
            advice = "Try again later." if transient else f"Check that its address really is {self._base}."
        message = f"{self.name} answered with status {reply.status}. {advice}"
        error = ServiceError(self.without_key(message), transient=transient)
        error.status, error.retry_after = reply.status, reply.retry_after
        return error
