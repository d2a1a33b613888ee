"""deploy/nginx.conf in a real nginx, in front of the real site."""

import re
import shutil
from pathlib import Path

import pytest
import requests
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from benchmarks.frozen import free_port
from benchmarks.servers import Server
from tests.certificates import issue
from tests.conftest import unavailable

pytestmark = pytest.mark.slow

SHIPPED = Path(__file__).parents[2] / "deploy" / "nginx.conf"


class Nginx(Server):
    """Only the addresses and the certificate differ from the shipped file's."""

    def __init__(self, upstream):
        self._upstream = upstream

    def prepare(self):
        own = issue("127.0.0.1", is_authority=False)
        key = own.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        Path(self.folder, "site.pem").write_bytes(key + own.certificate.public_bytes(Encoding.PEM))
        text = re.sub(r"listen \[::\].*", "", SHIPPED.read_text()).replace("127.0.0.1:8000", self._upstream)
        text = text.replace("listen 80", f"listen 127.0.0.1:{free_port()}")
        text = text.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        text = re.sub(r"/etc/letsencrypt/\S+pem", f"{self.folder}/site.pem", text)
        folders = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        around = "daemon off; master_process off; pid pid; error_log stderr; events {}"
        Path(self.folder, "nginx.conf").write_text(f"{around} http {{ access_log off; {folders}\n{text} }}")

    def command(self):
        return ["nginx", "-e", "stderr", "-p", self.folder, "-c", "nginx.conf"]


def test_redirects_of_long_addresses_get_through(live_server):
    if not shutil.which("nginx"):
        unavailable("nginx on the PATH")
    with Nginx(f"127.0.0.1:{live_server.thread.port}") as nginx, requests.Session() as browser:
        browser.trust_env, browser.verify = False, f"{nginx.folder}/site.pem"
        for size in (3000, 4000, 5000, 8000):
            for path in ("/admin", "/admin/"):  # to the same with a slash, and to the login page
                address = f"https://127.0.0.1:{nginx.port}{path}?q={'a+' * (size // 2)}"
                assert browser.get(address, allow_redirects=False).status_code in (301, 302), (path, size)
