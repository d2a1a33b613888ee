import pytest
from django.core.management import CommandError

from catalog.moderation import decisions
from catalog.search.index import folder_of
from tests.databases import command
from tests.disks import files_limited_to
from tests.factories import make_resource, make_topic


def test_a_search_makes_do_with_its_old_index_and_still_hides_what_was_withdrawn(empty):
    with empty():
        topic = make_topic()
        _, withdrawn = (make_resource(topic, title, status="approved") for title in ("Kiln one", "Kiln two"))
        with pytest.raises(CommandError, match="The disk is full"), files_limited_to(100):
            command("search", "wood", "kiln")
        assert "Kiln two" in command("search", "wood", "kiln")
        decisions.reject(withdrawn, None)
        make_resource(topic, "Kiln three", status="approved")
        with files_limited_to(100):
            found = command("search", "wood", "kiln")
        assert ["Kiln one" in found, "Kiln two" in found, "Kiln three" in found] == [True, False, False]
        assert (folder_of(topic) / "seal.json").exists()
        assert "Kiln three" in command("search", "wood", "kiln")
