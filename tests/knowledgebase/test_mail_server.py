import pytest
from django.core.exceptions import ImproperlyConfigured

from knowledgebase.mail_server import MailServer, mail_server


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("smtp://localhost", MailServer("localhost", 25)),
        ("smtp://me%40a.org:p%2Fw@a.org", MailServer("a.org", 587, "me@a.org", "p/w", starttls=True)),
        ("smtps://me:pw@a.org:2465/", MailServer("a.org", 2465, "me", "pw", tls=True)),
    ],
)
def test_a_password_always_travels_encrypted(url, server):
    assert mail_server(url) == server


@pytest.mark.parametrize("url", ["a.org", "http://a.org", "smtp://a.org:port", "smtp://me:12/secret@a.org"])
def test_a_bad_address_names_the_variable_and_not_the_password(url):
    with pytest.raises(ImproperlyConfigured, match="KB_EMAIL_URL") as error:
        mail_server(url)
    assert "secret" not in str(error.value)
