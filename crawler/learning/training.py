"""Trains a topic's models on what people judged, and stores those that test no worse than the old."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from filelock import BaseFileLock, FileLock

from canon.allocator import return_free_memory
from canon.urls import text_key
from catalog.models import Topic
from catalog.search.semantic.model import model_name
from catalog.search.semantic.pages import lacking
from crawler.frontier.locking import crawl_of, locked
from crawler.judging.learned.bag_file import store_bag
from crawler.judging.learned.dataset import DatasetBuilder
from crawler.judging.learned.features import forget_words
from crawler.learning import training_data
from crawler.learning.links import start_reordering
from crawler.models import Crawl, TrainedModel
from crawler.pipeline.context import LINK_MODEL
from crawler.pipeline.profiles import encoder_for, profile_of

REPORT_EVERY = 200  # lessons
QUEUE_GROWTH = 1.5  # the sentence model's view of the queue is refreshed when that has grown by this factor
MAX_UNREAD = 500  # decisions and examples with no vector, beyond which training would take too long for the clock
MAX_HELD_BAG_BYTES = 4_000_000  # about 600 documents' features. More than that go to a temporary file

Progress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Training:
    on_topic: int
    off_topic: int
    kept: tuple[str, ...] = ()  # the names of the models whose successors tested worse
    finds: int = 0  # undecided, that the sentence model learned from

    def __str__(self) -> str:
        if self.finds and not self.on_topic + self.off_topic:
            return "There are no decisions or examples yet, so keywords and the sentence model do the judging."
        if not self.on_topic + self.off_topic:
            return "There are no decisions or examples to learn from yet, so keywords and descriptions do the judging."
        kept = (f" The new {name} model tested worse, so the old one stays." for name in self.kept)
        return f"Documents learned from: {self.on_topic:,} on topic and {self.off_topic:,} off topic." + "".join(kept)


def is_out_of_date(topic: Topic) -> bool:
    """Whether there is anything new to learn, or a model has gone missing or been damaged."""
    trained_with = crawl_of(topic).trained_with
    named = model_name() if topic.traits.is_bibliographic else ""
    if trained_with == _stamp(topic, _basis(topic, named)):
        return False  # and the sentence model was not loaded, which is slow and takes memory
    return _encoder_name(topic) == named or trained_with != _stamp(topic, _basis(topic, ""))


def awaits_vectors(topic: Topic) -> bool:
    """Whether to leave training until the workers have read more of the material with a new sentence model."""
    if not (encoder := encoder_for(topic)):
        return False
    material = training_data.decided(topic), topic.examples.all()
    return sum(lacking(rows, encoder.name).count() for rows in material) > MAX_UNREAD


def training_lock() -> BaseFileLock:
    """A machine trains one topic at a time, so that it needs the memory for only one."""
    return FileLock(settings.KB_DATA_DIR / "training.lock", is_singleton=True)


def train(topic: Topic, progress: Progress = lambda _: None) -> Training:
    # In the data folder, since the system's temporary folder may itself be in memory.
    with training_lock(), SpooledTemporaryFile(MAX_HELD_BAG_BYTES, dir=str(settings.KB_DATA_DIR)) as bag_file:
        return _train(topic, progress, bag_file)


def _train(topic: Topic, progress: Progress, bag_file: IO[bytes]) -> Training:
    # Taken first, so that a decision made meanwhile leads to another training.
    basis = _basis(topic, _encoder_name(topic))
    profile = profile_of(topic)
    teacher, lessons = DatasetBuilder(profile), []
    for judged in training_data.material(topic, encoder=profile.encoder):
        lesson = teacher.lesson(judged.title, judged.text, judged.on_topic, judged.category)
        lessons.append(replace(lesson, bag=store_bag(lesson.bag, bag_file), is_sampled=judged.is_sampled))
        if len(lessons) % REPORT_EVERY == 0:
            progress(f"{len(lessons):,} documents read")
    finds = []
    for title, text in training_data.latest_finds(topic, profile.encoder) if profile.encoder else ():
        finds.append(teacher.find(title, text))
        if len(finds) % REPORT_EVERY == 0:
            progress(f"{len(finds):,} waiting finds read")
    trained = {}
    if lessons or finds:
        progress("Training and testing the models")
        _make_room()
        from crawler.judging.training import train_models  # its libraries are large, and slow to import

        trained = train_models(lessons, profile, finds)
    better = []
    for name, new in trained.items():
        if not new.is_worse:
            model = _models(topic).filter(name=name).first() or TrainedModel(topic=topic, name=name)
            model.replace_arrays(new.arrays)
            model.report = new.report
            better.append(model)
    with locked(topic) as crawl:
        dropped, _ = _models(topic).exclude(name__in=[name for name in trained if trained[name].is_worse]).delete()
        TrainedModel.objects.bulk_create(better)
        Crawl.objects.filter(pk=topic.pk).update(trained_with=_stamp(topic, basis))
        if better or dropped:
            topic.revise()
            start_reordering(crawl)
    on_topic = sum(lesson.on_topic for lesson in lessons)
    kept = tuple(name for name in trained if trained[name].is_worse)
    return Training(on_topic, len(lessons) - on_topic, kept, len(finds))


def _make_room() -> None:
    """Reading the documents has filled caches with words and with SQLite's pages, which will not be needed again."""
    forget_words()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA shrink_memory")
    return_free_memory()


def _models(topic: Topic) -> QuerySet[TrainedModel]:
    return topic.trained_models.exclude(name=LINK_MODEL).order_by("name")


def _encoder_name(topic: Topic) -> str:
    """Empty if no sentence model is on, or it cannot be loaded."""
    return encoder.name if (encoder := encoder_for(topic)) else ""


def _basis(topic: Topic, encoder_name: str) -> str:
    categories = list(topic.categories.values_list("slug", "name", "description", "keywords"))
    meaning = _meaning_basis(topic, encoder_name) if encoder_name else ()
    return repr((topic.kind, topic.terms(), categories, training_data.summary(topic), meaning))


def _meaning_basis(topic: Topic, encoder_name: str) -> tuple[object, ...]:
    size = int(math.log(training_data.undecided(topic).count() + 0.5, QUEUE_GROWTH))
    return encoder_name, topic.name, topic.description, size


def _stamp(topic: Topic, basis: str) -> int:
    return text_key(repr((basis, [(model.name, model.checksum, model.is_sound) for model in _models(topic)])))
