"""Connections to real MariaDB servers, with and without TLS."""

import shutil
import time
from importlib.util import find_spec
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.db import OperationalError, connection, transaction

from benchmarks.servers import MariaDb
from knowledgebase.backups.dialects import ask
from tests.certificates import issue
from tests.conftest import unavailable
from tests.databases import database_at

pytestmark = pytest.mark.slow


class SecureMariaDb(MariaDb):
    def prepare(self):
        super().prepare()
        leaf = issue("127.0.0.1", authority := issue("Ours"), is_authority=False)
        for name, issued in {"ours": authority, "other": issue("Other"), "server": leaf}.items():
            Path(self.folder, f"{name}.pem").write_bytes(issued.certificate.public_bytes(Encoding.PEM))
        key = leaf.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        Path(self.folder, "key.pem").write_bytes(key)

    def command(self):
        return [*super().command(), f"--ssl-cert={self.folder}/server.pem", f"--ssl-key={self.folder}/key.pem"]


@pytest.fixture(scope="module")
def servers():
    if not (shutil.which("mariadbd") and find_spec("MySQLdb")):
        unavailable("MariaDB and the extra `mysql`")
    with MariaDb() as plain, SecureMariaDb() as secure:
        yield plain, secure


@pytest.fixture
def connect(servers, django_db_blocker, tmp_path):
    with django_db_blocker.unblock():
        yield lambda server, query="": database_at(f"{server.url}mysql?{query.format(servers[1].folder)}", tmp_path)


def cipher():
    return ask("SHOW SESSION STATUS LIKE 'Ssl_cipher'")


@pytest.mark.parametrize(
    "query",
    [
        "ssl-mode=REQUIRED",
        "ssl-mode=required",
        "ssl-ca={}/ours.pem",
        "ssl-mode=VERIFY_CA&ssl-ca={}/ours.pem",
        "ssl-mode=VERIFY_IDENTITY&ssl-ca={}/ours.pem",
    ],
)
def test_a_connection_that_asks_for_tls_has_it_or_is_refused(servers, connect, query):
    plain, secure = servers
    with connect(secure, query):
        assert cipher()
    with connect(plain, query), pytest.raises(OperationalError, match=r"TLS|SSL"):
        cipher()


@pytest.mark.parametrize("mode", ["VERIFY_CA", "VERIFY_IDENTITY"])
def test_a_certificate_from_another_authority_is_refused(servers, connect, mode):
    with connect(servers[1], f"ssl-mode={mode}&ssl-ca={{}}/other.pem"), pytest.raises(OperationalError, match="SSL"):
        cipher()


@pytest.mark.parametrize("query", ["", "ssl-mode=PREFERRED", "ssl-mode=DISABLED"])
def test_plain_text_is_allowed_unless_tls_is_required(servers, connect, query):
    with connect(servers[0], query):
        assert cipher() == ""


def test_the_server_ends_a_transaction_that_falls_silent_but_not_an_idle_connection(servers, connect):
    def fall_silent():
        ask("SELECT 1")
        time.sleep(2.5)
        return ask("SELECT 1")

    with connect(servers[0]):
        connection.settings_dict["IDLE_TRANSACTION_SECONDS"] = 1
        with transaction.atomic():
            ask("SELECT 1")
        assert fall_silent()
        with pytest.raises(OperationalError), transaction.atomic():
            fall_silent()
