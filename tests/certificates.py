"""Certificate authorities and TLS servers for tests."""

import ssl
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.web import Site


@dataclass
class Issued:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey

    @property
    def der(self):
        return self.certificate.public_bytes(Encoding.DER)


def issue(name, by=None, issuer_url="", *, is_authority=True, days=1):
    """Self-signed unless it is `by` another. A server's name is its IP address."""
    key = ec.generate_private_key(ec.SECP256R1()) if is_authority else rsa.generate_private_key(65537, 2048)
    subject, now = x509.Name.from_rfc4514_string(f"CN={name}"), datetime.now(UTC)
    draft = x509.CertificateBuilder(
        by.certificate.subject if by else subject,
        subject,
        key.public_key(),
        x509.random_serial_number(),
        now - timedelta(days=9),
        now + timedelta(days=days),
    ).add_extension(x509.BasicConstraints(is_authority, None), critical=True)
    if not is_authority:
        draft = draft.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(name))]), critical=False)
    if issuer_url:
        place = x509.UniformResourceIdentifier(issuer_url)
        access = x509.AccessDescription(x509.AuthorityInformationAccessOID.CA_ISSUERS, place)
        draft = draft.add_extension(x509.AuthorityInformationAccess([access]), critical=False)
    return Issued(draft.sign(by.key if by else key, hashes.SHA256()), key)


def secure_site(folder, leaf, ciphers=""):
    """It shows only its own certificate. With `ciphers` it speaks only those, over TLS 1.2."""
    key = leaf.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "site.pem").write_bytes(key + leaf.certificate.public_bytes(Encoding.PEM))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "site.pem")
    if ciphers:
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.set_ciphers(ciphers)
    return Site(tls=context)
