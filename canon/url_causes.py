"""Why a URL is in the state that it is in. Code branches on these, and the sentence beside one is only for display."""

from enum import StrEnum
from typing import Self


class UrlCause(StrEnum):
    """Each has a stored value of up to 20 characters, and a label. A new one needs no migration."""

    label: str

    def __new__(cls, value: str, label: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.label = value, label
        return member

    UNKNOWN = "", "Not recorded"

    # Why it waits
    SEED = "seed", "A seed"
    LINK = "link", "A link leads to it"
    SITEMAP = "sitemap", "A site's sitemap"
    SOURCE = "source", "Listed by a source"
    HOME = "home", "The home page of a site or book"
    SUGGESTED = "suggested", "Suggested by a visitor"
    ADDED = "added", "Added by a person"
    REFETCH = "refetch", "To be fetched again"
    QUEUED = "queued", "Waiting its turn"
    FETCHING = "fetching", "Being fetched"

    # Why it is not fetched
    RULE = "rule", "Excluded by a rule"
    OUTSIDE = "outside", "Outside the chosen sites"
    WITHDRAWN = "withdrawn", "Deleted by its repository"
    ROBOTS = "robots", "Forbidden by robots.txt"
    TRAP = "trap", "One of an endless series"
    SAME_PAGE = "same page", "Another address of a known page"
    NEEDLESS_FILTER = "needless filter", "One more way to filter a list"
    TOO_FAR = "too far", "Too far from the topic"
    NOT_A_DOCUMENT = "not a document", "Not a document"
    FRONTIER_FULL = "frontier full", "Too many URLs were waiting"
    SEED_REMOVED = "seed removed", "No longer a seed"
    BAD_ADDRESS = "bad address", "Not a web address"
    PRIVATE_ADDRESS = "private address", "Not on the public internet"

    # What came of the request
    REDIRECT = "redirect", "A redirect"
    REDIRECT_LOOP = "redirect loop", "Redirects without end"
    HTTP_STATUS = "http status", "The site answered with an error"
    ROBOTS_UNAVAILABLE = "robots unavailable", "robots.txt could not be read"
    UNREACHABLE = "unreachable", "The site could not be reached"
    PROXY = "proxy", "The proxy made no connection"
    TIMEOUT = "timeout", "Took too long"
    TLS = "tls", "No secure connection"
    BAD_REPLY = "bad reply", "A broken reply"
    TOO_LARGE = "too large", "Too large"

    # What came of reading it
    NOINDEX = "noindex", "Asks not to be indexed"
    UNSUPPORTED_FORMAT = "unsupported format", "A format that cannot be read"
    DAMAGED = "damaged", "A damaged file"
    ENCRYPTED = "encrypted", "Needs a password"
    EMPTY_FILE = "empty file", "An empty file"
    NO_TEXT = "no text", "No text, as in a scan"
    AWAITING_OCR = "awaiting ocr", "A scan that waits for OCR"
    OCR_FAILED = "ocr failed", "OCR could not read it"
    NEEDS_BROWSER = "needs browser", "Needs JavaScript"
    STILL_EMPTY = "still empty", "Empty even in a browser"
    SCRIPT_OUTSIDE = "script outside", "Its scripts or data are outside the chosen sites"
    SCRIPT_FAILED = "script failed", "Its scripts or data did not arrive"
    TIKA_UNAVAILABLE = "tika unavailable", "Tika was busy or down"
    TIKA_FAILED = "tika failed", "Tika could not read it either"
    SOFT_ERROR = "soft error", "An error or sign-in page"
    OWN_FAULT = "own fault", "A fault in this program"

    # What came of judging it
    ON_TOPIC = "on topic", "On topic"
    COPY = "copy", "A copy of another"
    LISTING = "listing", "A list of links"
    EXCLUSION_KEYWORD = "exclusion keyword", "Has an exclusion keyword"
    LACKS_KEYWORDS = "lacks keywords", "Too few keywords"
    NO_WEBCAM = "no webcam", "Too little sign of a webcam"


def url_cause_choices() -> list[tuple[str, str]]:
    return [(cause.value, cause.label) for cause in UrlCause]
