import pytest

from tests.language_model import ModelServer


@pytest.fixture
def server(settings):
    with ModelServer(settings) as server:
        yield server
