"""Each test walks the table, so a new field is tested without a change here."""

from dataclasses import fields

import pytest
from django.urls import reverse
from rest_framework.test import APIClient

from catalog.exchange.cells import joined
from catalog.exchange.formats import FORMATS
from catalog.fields import CRAWLED_NAMES, FIELD_NAMES, PLAIN_FIELDS, ValueKind
from crawler.reading.document import Document
from tests.catalog.exchange.bringing import exported, load
from tests.factories import make_resource, make_topic


def sample(field):
    return {
        ValueKind.LINE: f"{field.name[:6]} é&1",
        ValueKind.LONG_TEXT: f"The {field.name}.\nIts second line.",
        ValueKind.NAMES: [f"Ash, {field.name}", "Oak; Elm"],
        ValueKind.DATE: "2021-08",
        ValueKind.CHOICE: next(reversed(field.choices), None),
    }[field.kind]


SAMPLES = {field.name: sample(field) for field in PLAIN_FIELDS if field.kind is not ValueKind.SUCCESSOR}


def stored(resource):
    resource.refresh_from_db()
    return {name: getattr(resource, name) for name in SAMPLES}


@pytest.fixture
def resource(db):
    return make_resource(make_topic(), status="approved")


def test_every_field_can_be_edited_in_the_admin(resource, admin_client):
    path = reverse("admin:catalog_resource_change", args=[resource.pk])
    typed = {name: joined(value) if isinstance(value, list) else value for name, value in SAMPLES.items()}
    assert admin_client.post(path, typed | {"url": resource.url, "version": resource.version}).status_code == 302
    assert stored(resource) == SAMPLES
    assert set(SAMPLES) <= set(resource.edited_fields)


def test_every_field_is_edited_given_and_described_by_the_api(resource, admin_user):
    client, path = APIClient(), reverse("api:resource", args=["wood", resource.pk])
    client.force_authenticate(admin_user)
    assert client.patch(path, SAMPLES, format="json").status_code == 200
    reply = client.get(path).json()
    assert stored(resource) == {name: reply[name] for name in SAMPLES} == SAMPLES
    assert tuple(name for name in reply if name in FIELD_NAMES) == FIELD_NAMES
    schemas = client.get(reverse("api:schema")).json()["components"]["schemas"]
    assert list(schemas["PublicResource"]["properties"]) == list(reply)
    assert set(SAMPLES) <= set(schemas["PatchedEditRequest"]["properties"])


@pytest.mark.parametrize("format_name", FORMATS)
def test_every_field_survives_export_and_import(db, format_name):
    topic, other = make_topic(), make_topic("other")
    make_resource(topic, status="approved", **SAMPLES)
    report = load(other, exported(topic, format_name), f"file.{FORMATS[format_name].extension}")
    assert report.problems() == []
    assert stored(other.resources.get()) == SAMPLES


def test_a_document_has_every_field_that_the_crawler_fills():
    assert set(CRAWLED_NAMES) - {field.name for field in fields(Document)} == {"synopsis"}
