import zipfile

import pytest
from django.core.management import CommandError, call_command

from canon.places import gazetteer
from canon.places.finder import find_place
from canon.places.mentions import Passage
from catalog.landmarks import prepare_gazetteer
from catalog.models import LandmarkBatch, LandmarkDump


@pytest.fixture(autouse=True)
def _forget_landmarks(db):
    yield
    gazetteer.use_landmarks(None)


def row(name="Skarvtindnuten", lat="61.5"):
    return "\t".join(["7", name, name, "", lat, "8.3", "T", "MT", "NO", "", "46", *[""] * 8]) + "\n"


def found(name="Skarvtindnuten"):
    return find_place([Passage(f"Webcam at {name}", "title")])


def test_a_landmark_imported_on_one_machine_is_known_on_another(tmp_path, settings):
    assert found() is None
    with zipfile.ZipFile(tmp_path / "NO.zip", "w") as archive:
        archive.writestr("readme.txt", "About")
        archive.writestr("NO.txt", row())
    call_command("landmarks", tmp_path / "NO.zip")

    gazetteer.use_landmarks(None)
    settings.KB_DATA_DIR = tmp_path
    prepare_gazetteer()

    assert (found().lat, found().country, found().region) == (61.5, "NO", "Vestland")


def test_a_dump_replaces_the_earlier_one_of_its_name(tmp_path):
    for name in ("Skarvtindnuten", "Blautindnuten"):
        (tmp_path / "NO.txt").write_text(row(name))
        call_command("landmarks", tmp_path / "NO.txt")
    assert (found(), found("Blautindnuten").name) == (None, "Blautindnuten")


@pytest.mark.parametrize(
    ("text", "message"),
    [(row() + "a,b\n", "Line 2 has 1 columns"), (row(lat="95"), "out of range"), ("", "has no landmarks")],
)
def test_a_bad_dump_imports_nothing(tmp_path, text, message):
    (tmp_path / "NO.txt").write_text(text)
    with pytest.raises(CommandError, match=message):
        call_command("landmarks", tmp_path / "NO.txt")
    assert not LandmarkDump.objects.exists()
    assert not LandmarkBatch.objects.exists()


def test_a_damaged_zip_file_is_named(tmp_path):
    path = tmp_path / "NO.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("NO.txt", row())
    name, _, rest = path.read_bytes().partition(b"NO.txt")
    path.write_bytes(name + b"NO.txt\xff" + rest[1:])
    with pytest.raises(CommandError, match=r"NO\.zip cannot be read"):
        call_command("landmarks", path)
