from importlib import import_module

from django.apps import apps
from django.utils import timezone

from catalog.search.lookup import public_categories
from crawler.models import LinkCheck
from tests.factories import make_resource


def test_what_was_imported_with_an_earlier_release_is_corrected(topic):
    topic.categories.create(name="From a file")
    make_resource(topic, origin="imported", place_country="UK", categories=["From a file", "Pests"])
    LinkCheck.objects.create(resource=make_resource(topic, origin="imported"), alive_at=timezone.now())
    make_resource(topic, origin="crawled")
    for name in ("catalog.migrations.0007_earlier_imports", "crawler.migrations.0006_unchecked_links"):
        for operation in import_module(name).Migration.operations:
            operation.code(apps, None)
    stored = topic.resources.order_by("pk").values_list("health", "place_country")
    assert list(stored) == [("unchecked", "GB"), ("alive", ""), ("alive", "")]
    assert [category.name for category in public_categories()] == ["Milling", "Pests", "Furniture"]
