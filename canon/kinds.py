"""The kinds of topic. Code asks a topic for one of these traits, and never which kind it is."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TopicKind:
    judge: str  # the dotted path of its Judge class, which is imported when it is first needed
    own_settings: tuple[str, ...]  # the fields of a topic that only this kind uses
    trainer: str = ""  # the dotted path of a function that trains models which only this kind has
    needs_keywords: bool = False  # without a core keyword, it finds nothing
    is_bibliographic: bool = False  # its resources have authors, a date and a type, and OpenAlex may know them
    has_cameras: bool = False  # its resources show cameras, which are probed, and listed as a gallery
    has_places: bool = False  # it has a map, whatever the topic's own setting
    noun: str = ""  # what every resource is called, in place of its type
    generic_words: frozenset[str] = frozenset()  # a search such as "webcams in Norway" means all of its resources


KINDS = {
    "documents": TopicKind(
        judge="crawler.judging.documents.DocumentJudge",
        own_settings=("min_core", "min_further", "criteria"),
        needs_keywords=True,
        is_bibliographic=True,
    ),
    "webcams": TopicKind(
        judge="crawler.judging.webcams.judge.WebcamJudge",
        own_settings=("webcam_threshold",),
        trainer="crawler.judging.webcams.training.train_text_model",
        has_cameras=True,
        has_places=True,
        noun="Webcam",
        generic_words=frozenset({"webcam", "webcams", "camera", "cameras", "cam", "cams"}),
    ),
}
