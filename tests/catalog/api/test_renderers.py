from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy
from rest_framework.exceptions import ErrorDetail
from rest_framework.renderers import JSONRenderer

from catalog.api.renderers import JsonRenderer
from catalog.models import Resource

REPLY = {
    "texts": ['Eiche "ö" \\ 木 🪵\n\x00\u2028\u2029', SafeString("<mark>"), ErrorDetail("No."), gettext_lazy("Later")],
    "times": [
        datetime(2026, 5, 1, 12, tzinfo=UTC),
        datetime(2026, 5, 1, 12, 0, 0, 1500, tzinfo=timezone(timedelta(hours=2))),
        date(2026, 5, 1),
    ],
    "numbers": (1, 59.91, Decimal("0.5"), None, True),
    "status": Resource.Status.APPROVED,
    0: {"an error in a list": {"one"}},
}


@pytest.mark.parametrize("accepted", ["application/json", "application/json; indent=4"])
@pytest.mark.parametrize("data", [REPLY, None])
def test_a_reply_has_the_bytes_that_rest_framework_would_give(data, accepted):
    assert JsonRenderer().render(data, accepted) == JSONRenderer().render(data, accepted)
