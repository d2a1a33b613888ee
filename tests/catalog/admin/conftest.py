import pytest
from lxml import html

from tests.factories import make_moderator


@pytest.fixture
def moderator(client, db):
    user = make_moderator()
    client.force_login(user)
    return user


@pytest.fixture
def fields_of():
    """What a browser would send from the last form in some HTML, if nothing were touched."""

    def read(markup):
        form = html.document_fromstring(markup).forms[-1]
        sent = {field.name: field.value for field in form.inputs if field.name and field.get("type") != "submit"}
        return {name: (value or "").removeprefix("\n").replace("\n", "\r\n") for name, value in sent.items()}

    return read
