"""What can go wrong with a request."""

from canon.url_causes import UrlCause


class FetchError(Exception):
    """A request got no usable reply. The message is a sentence for a curator.

    `transient` says that it is worth trying again later, and `unreachable` that the host gave no answer at all.
    """

    def __init__(
        self, message: str, *, transient: bool = False, unreachable: bool = False, cause: UrlCause | None = None
    ) -> None:
        super().__init__(message)
        self.transient = transient or unreachable
        self.unreachable = unreachable
        self.cause = cause or (UrlCause.UNREACHABLE if unreachable else UrlCause.BAD_REPLY)
