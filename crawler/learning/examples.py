"""Stores documents that a curator gives to learn from. They are never published."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from canon.keywords import fold
from canon.urls import text_key
from catalog.exchange.importing import MAX_CATEGORIES
from catalog.models import Category, Topic
from crawler.learning.training_data import MAX_TEXT_CHARS
from crawler.pipeline.context import new_reader
from crawler.reading.document import Document, Source, Unreadable
from crawler.reading.reader import Reader

OFF_TOPIC_FOLDERS = ("other", "off topic", "rejected")  # unless the topic has a category of that name


@dataclass(frozen=True, slots=True)
class Given:
    """A file to learn from."""

    name: str
    read: Callable[[], bytes]  # may raise Unreadable
    folder: str = ""  # names its category, or says that it is off topic


@dataclass(slots=True)
class Stored:
    added: int = 0
    known: int = 0
    problems: list[str] = field(default_factory=list)  # a sentence for each file that was left out
    new_categories: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        summary = f"Examples: {self.added:,} added, {self.known:,} known already, {len(self.problems):,} left out."
        names = ", ".join(f"“{name}”" for name in self.new_categories)
        return f"{summary} New categories: {names}." if names else summary


def add_examples(topic: Topic, files: Iterable[Given], progress: Callable[[str], None] = lambda _: None) -> Stored:
    """A file that cannot be read costs only itself. Giving the same files again changes nothing."""
    stored = Stored()
    with new_reader(ocr=True) as reader:
        for number, given in enumerate(files, start=1):
            try:
                document = _read(reader, given)
                category, on_topic = _filing(topic, given.folder, stored.new_categories)
            except Unreadable as error:
                stored.problems.append(f"{given.name}: {error}")
                continue
            is_new = add_example(topic, given.name, document, category, on_topic=on_topic)
            stored.added, stored.known = stored.added + is_new, stored.known + (not is_new)
            progress(f"{number:,} files read")
    return stored


def add_example(
    topic: Topic, name: str, document: Document, category: Category | None = None, *, on_topic: bool = True
) -> bool:
    """Whether it is new. One that is known takes the later verdict, and the later category if one is given."""
    text = document.text[:MAX_TEXT_CHARS]
    filing = {"on_topic": on_topic} | ({"category": category} if category or not on_topic else {})
    described = {"name": name, "title": document.title, "text": text}
    return topic.examples.update_or_create(key=text_key(text), defaults=filing, create_defaults=filing | described)[1]


def _read(reader: Reader, given: Given) -> Document:
    source = Source(given.read(), filename=PurePosixPath(given.name).name)
    document = reader.study(source, reader.skim(source))
    if not document.text.strip():
        raise Unreadable("It has no text.")
    return document


def _filing(topic: Topic, folder: str, made: list[str]) -> tuple[Category | None, bool]:
    """The category that a folder stands for, which is made if need be, and whether its files are on topic."""
    if not (wanted := fold(folder)):
        return None, True
    categories = list(topic.categories.all())
    for category in categories:
        if wanted in map(fold, (category.name, category.slug, *category.former_slugs)):
            return category, True
    if wanted in OFF_TOPIC_FOLDERS:
        return None, False
    if len(categories) >= MAX_CATEGORIES:
        raise Unreadable(f"Its folder would give the topic more than {MAX_CATEGORIES} categories.")
    category = topic.categories.create(name=" ".join(folder.replace("_", " ").split())[:200], position=len(categories))
    made.append(category.name)
    topic.revise()
    return category, True
