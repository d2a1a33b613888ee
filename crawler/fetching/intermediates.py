"""Fetches the intermediate certificates that a server forgot to send, from the addresses in its own (AIA)."""

import ssl
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID

from crawler.fetching.sockets import new_tls_context, tls_context

MAX_CERTIFICATE_BYTES = 65_536
MAX_DOWNLOADS = 4  # for one server
MAX_CANDIDATES = 10  # in one download
MAX_CACHED = 200
CACHE_SECONDS = 3600.0

_UNKNOWN_ISSUER = (20, 21)  # OpenSSL's codes
_MALFORMED = (
    *(ValueError, TypeError, UnsupportedAlgorithm),
    *(x509.InvalidVersion, x509.DuplicateExtension, x509.UnsupportedGeneralNameType),
)
_READERS: tuple[Callable[[bytes], list[x509.Certificate]], ...] = (
    lambda body: [x509.load_der_x509_certificate(body)],
    x509.load_pem_x509_certificates,
    pkcs7.load_der_pkcs7_certificates,
)


def lacks_issuer(error: BaseException) -> bool:
    return isinstance(error, ssl.SSLCertVerificationError) and error.verify_code in _UNKNOWN_ISSUER


class Intermediates:
    """Remembers what it has downloaded, and which servers needed it. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._downloads: dict[str, list[x509.Certificate]] = {}
        self._contexts: dict[str, ssl.SSLContext] = {}
        self._expires_at = 0.0

    def context_for(self, origin: str) -> ssl.SSLContext | None:
        return self._contexts.get(origin)

    def forget(self, origin: str) -> None:
        self._contexts.pop(origin, None)

    def complete(self, origin: str, certificate: bytes, download: Callable[[str], bytes]) -> ssl.SSLContext | None:
        """A context in which to verify the server again, or None if its certificate leads to no trusted root."""
        with self._lock:
            if time.monotonic() > self._expires_at or max(len(self._downloads), len(self._contexts)) >= MAX_CACHED:
                self._downloads, self._contexts, self._expires_at = {}, {}, time.monotonic() + CACHE_SECONDS
        try:
            path = self._path_to_root(x509.load_der_x509_certificate(certificate), download)
        except _MALFORMED:
            return None
        if not path:
            return None
        # Only the root is an anchor: OpenSSL still checks the whole chain up to it, with dates, constraints and name.
        context = self._contexts[origin] = new_tls_context()
        context.load_verify_locations(cadata=b"".join(each.public_bytes(Encoding.DER) for each in path))
        return context

    def _path_to_root(self, last: x509.Certificate, download: Callable[[str], bytes]) -> list[x509.Certificate]:
        path, untried = [], _issuer_addresses(last)
        for _ in range(MAX_DOWNLOADS):
            if not untried:
                break
            if (found := self._downloads.get(url := untried.pop(0))) is None:
                found = self._downloads[url] = _certificates_in(download(url))
            if issuer := next((each for each in found if _has_issued(each, last) and not _names_itself(each)), None):
                path.append(last := issuer)
                if root := _trusted_issuer(last):
                    return [*path, root]
                untried = _issuer_addresses(last)
        return []


def _issuer_addresses(certificate: x509.Certificate) -> list[str]:
    """Only http, as in Chromium: an https address could lack an intermediate in its turn."""
    try:
        entries = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    except x509.ExtensionNotFound:
        return []
    issuers = AuthorityInformationAccessOID.CA_ISSUERS
    addresses = [str(entry.access_location.value) for entry in entries if entry.access_method == issuers]
    return [url for url in addresses if url.startswith("http://")]


def _certificates_in(body: bytes) -> list[x509.Certificate]:
    for read in _READERS:
        with suppress(*_MALFORMED):
            return read(body)[:MAX_CANDIDATES]
    return []


def _trusted_issuer(certificate: x509.Certificate) -> x509.Certificate | None:
    name = certificate.issuer.public_bytes()
    roots = (x509.load_der_x509_certificate(der) for der in tls_context().get_ca_certs(binary_form=True) if name in der)
    return next((root for root in roots if _has_issued(root, certificate)), None)


def _has_issued(issuer: x509.Certificate, certificate: x509.Certificate) -> bool:
    try:
        certificate.verify_directly_issued_by(issuer)
    except (InvalidSignature, *_MALFORMED):
        return False
    return True


def _names_itself(certificate: x509.Certificate) -> bool:
    """OpenSSL would take such a certificate for a root. It compares names without regard to case and spacing."""
    subject, issuer = (
        sorted("".join(str(part.value).lower().split()) for part in name)
        for name in (certificate.subject, certificate.issuer)
    )
    return subject == issuer
