from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from crawler.learning import folders
from crawler.reading.document import Unreadable
from tests.writing import make_find, writing


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def zipped(*names):
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name in names:
            archive.writestr(name, "Some words.")
    return packed.getvalue()


def train(*arguments):
    said = StringIO()
    call_command("train", "wood", *arguments, stdout=said, stderr=said)
    return said.getvalue()


def filed(topic):
    return {each.name: each.category.name if each.category else each.on_topic for each in topic.examples.all()}


def test_subfolders_name_categories_however_they_are_typed(topic, tmp_path):
    find = make_find(topic, "Furniture", 9)
    files = {
        "PEST/2021/a.txt": writing("Pests"),
        "fine_joinery/a.txt": writing("Furniture"),
        "Off-topic/a.txt": writing("Games"),
        "loose.txt": writing("Milling"),
        "PEST/empty.txt": "",
        "PEST/.DS_Store": "clutter",
    }

    said = train("--from", save(tmp_path / "examples", files))

    assert filed(topic) == {
        "PEST/2021/a.txt": "Pests",
        "fine_joinery/a.txt": "fine joinery",
        "Off-topic/a.txt": False,
        "loose.txt": True,
    }
    assert "PEST/empty.txt: The file is empty." in said
    assert "4 added, 0 known already, 1 left out. New categories: “fine joinery”." in said
    find.refresh_from_db()
    assert find.primary_category.name == "fine joinery"


def test_a_file_that_is_given_again_in_another_subfolder_moves(topic, tmp_path):
    train("--from", save(tmp_path / "first", {"Milling/a.txt": writing("Pests")}))

    said = train("--from", save(tmp_path / "second", {"Pests/a.txt": writing("Pests")}))

    assert "0 added, 1 known already" in said
    assert list(filed(topic).values()) == ["Pests"]


@pytest.mark.parametrize(
    ("files", "message"),
    [({}, "no such folder"), ({".hidden": "x"}, "holds no files"), ({"New/a.txt": ""}, "None of its files")],
)
def test_a_folder_with_nothing_to_read_is_an_error_and_makes_no_category(topic, tmp_path, files, message):
    with pytest.raises(CommandError, match=message):
        train("--from", save(tmp_path / "examples", files))
    assert topic.categories.count() == 3


@pytest.mark.parametrize(
    "names",
    [
        ["Fire/a.txt", "Pests/a.txt"],
        ["Mine/Fire/a.txt", "Mine/Pests/a.txt", "__MACOSX/Mine/Fire/._a.txt", "Mine/Pests/Thumbs.db"],
        ["Mine\\Fire\\a.txt", "Mine\\Pests\\old\\a.txt", "Mine\\Pests\\~$a.docx"],
    ],
)
def test_a_zip_file_gives_the_same_categories_however_it_was_packed(names):
    assert [given.folder for given in folders.in_zip(zipped(*names))] == ["Fire", "Pests"]


def test_a_damaged_member_of_a_zip_file_costs_only_itself():
    first, second = folders.in_zip(zipped("Fire/a.txt", "Pests/a.txt").replace(b"Some words", b"Torn words", 1))

    with pytest.raises(Unreadable, match="damaged"):
        first.read()
    assert second.read() == b"Some words."


def test_a_zip_file_that_unpacks_to_too_much_is_refused_unread(monkeypatch):
    monkeypatch.setattr(folders, "MAX_UNPACKED_BYTES", 15)

    with pytest.raises(Unreadable, match="unpacks to more than"):
        folders.in_zip(zipped("a.txt", "b.txt"))
