import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress

import pytest

from crawler.fetching.client import Fetcher, FetchError
from crawler.fetching.sockets import tls_context
from tests.web import Site, closed_port_url


@pytest.mark.parametrize("host", ["127.0.0.1", "0x7f.1", "2130706433", "inside.test"])
def test_a_private_address_is_never_connected_to_however_it_is_written(site, names, host):
    names["inside.test"] = ["127.0.0.1"]
    with pytest.raises(FetchError, match=r"not on the public internet.*KB_ALLOWED_NETWORKS") as caught:
        Fetcher().get(f"http://{host}:{site.port}/")
    assert (caught.value.transient, site.requests) == (False, [])


def test_of_several_addresses_only_a_permitted_one_is_tried(site, names):
    names["mixed.test"] = ["127.0.0.1", "127.0.0.2"]
    with pytest.raises(FetchError, match="refused the connection"):
        Fetcher(allowed_networks=["127.0.0.2"]).get(f"http://mixed.test:{site.port}/")
    assert site.requests == []


def test_a_name_that_changes_its_address_is_checked_again(site, names):
    url = site.serve("/", headers={"Connection": "close"}).replace("127.0.0.1", "changing.test")
    fetcher = Fetcher(allowed_networks=["127.0.0.1"])
    names["changing.test"] = ["127.0.0.1"]
    assert fetcher.get(url).status == 200
    names["changing.test"] = ["127.0.0.2"]
    with pytest.raises(FetchError, match="not on the public internet"):
        fetcher.get(url)


def test_a_name_is_looked_up_once_so_the_address_checked_is_the_address_used(site, fetcher, monkeypatch):
    answers = iter([socket.getaddrinfo("127.0.0.1", site.port), socket.getaddrinfo("127.0.0.2", site.port)])
    with monkeypatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", lambda *_, **__: next(answers))
        fetcher.get(f"http://rebinding.test:{site.port}/")
    assert (site.paths, len(list(answers))) == (["/"], 1)


def test_the_next_address_is_tried_when_one_refuses(site, fetcher, names):
    names["twin.test"] = ["127.0.0.2", "127.0.0.1"]
    assert fetcher.get(f"http://twin.test:{site.port}/").status == 404


def test_a_closed_port_is_unreachable(fetcher):
    with pytest.raises(FetchError, match="refused the connection") as caught:
        fetcher.get(closed_port_url())
    assert (caught.value.unreachable, caught.value.transient) == (True, True)


def test_an_unknown_name_is_unreachable(fetcher):
    with pytest.raises(FetchError, match=r"The name nowhere\.test could not be found") as caught:
        fetcher.get("http://nowhere.test/")
    assert caught.value.unreachable


def test_a_resolver_that_hangs_is_left_behind(hasty, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: released.wait() and [])
    with pytest.raises(FetchError, match="could not be found"):
        hasty.get("http://slow.test/")
    released.set()


def test_a_dripped_handshake_runs_out_of_time(hasty):
    def drip():
        with suppress(OSError), listener.accept()[0] as connection:
            connection.sendall(b"\x16\x03\x03\x3f\xff")
            while connection.send(b"\x02"):
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        with pytest.raises(FetchError, match="took more than"):
            hasty.get(f"https://127.0.0.1:{listener.getsockname()[1]}/")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is needed to make a certificate")
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem "
        "-subj /CN=secure.test -addext subjectAltName=DNS:secure.test"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem"


@pytest.fixture
def secure_site(certificate, names):
    names["secure.test"] = names["other.test"] = ["127.0.0.1"]
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    with Site(tls=context) as site:
        yield site


@pytest.fixture
def trusted(certificate):
    tls_context().load_verify_locations(certificate)
    yield
    tls_context.cache_clear()


@pytest.mark.usefixtures("trusted")
def test_a_secure_connection_is_kept_and_replaced_like_any_other(secure_site, fetcher):
    answers = iter(["first", "second", [], "third"])
    secure_site.handle("/", lambda request: next(answers))
    bodies = [fetcher.get(f"https://secure.test:{secure_site.port}/").body for _ in range(3)]
    assert bodies == [b"first", b"second", b"third"]
    assert secure_site.requests[0].port == secure_site.requests[1].port


@pytest.mark.usefixtures("trusted")
def test_a_secure_reply_runs_out_of_time_too(secure_site, hasty):
    def drip(request):
        yield b"HTTP/1.1 200 OK\r\nX: "
        while True:
            secure_site.pause(0.02)
            yield b"y"

    secure_site.handle("/", drip)
    with pytest.raises(FetchError, match="took more than"):
        hasty.get(f"https://secure.test:{secure_site.port}/")


@pytest.mark.usefixtures("trusted")
def test_a_certificate_for_another_name_is_refused(secure_site, fetcher):
    with pytest.raises(FetchError, match=r"certificate of other\.test cannot be trusted: Hostname mismatch"):
        fetcher.get(f"https://other.test:{secure_site.port}/")


def test_a_certificate_that_nobody_vouches_for_is_refused(secure_site, fetcher):
    with pytest.raises(FetchError, match=r"cannot be trusted: self.signed"):
        fetcher.get(f"https://secure.test:{secure_site.port}/")
    assert secure_site.requests == []
