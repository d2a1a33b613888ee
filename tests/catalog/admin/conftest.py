import pytest
from django.test import Client
from lxml import html

from tests.factories import make_moderator


@pytest.fixture
def moderator(client, db):
    user = make_moderator()
    client.force_login(user)
    return user


@pytest.fixture
def browser_of(page, live_server):
    """Gives a page that is logged in as a user. Each after the first is in a browser context of its own."""
    unused = [page]

    def log_in(user, path="/admin/catalog/resource/review/wood/"):
        tab = unused.pop() if unused else page.context.browser.new_page(base_url=live_server.url)
        (client := Client()).force_login(user)
        tab.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])
        tab.goto(path)
        return tab

    return log_in


@pytest.fixture
def fields_of():
    """What a browser would send from the last form in some HTML, if nothing were touched."""

    def read(markup):
        form = html.document_fromstring(markup).forms[-1]
        sent = {field.name: field.value for field in form.inputs if field.name and field.get("type") != "submit"}
        return {name: (value or "").removeprefix("\n").replace("\n", "\r\n") for name, value in sent.items()}

    return read
