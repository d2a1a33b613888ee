"""A whole topic as one TOML file. The format is in docs/topic-file.md."""

from crawler.topic_file.exporting import export_topic
from crawler.topic_file.importing import import_topic, import_topic_text, sizes_of
from crawler.topic_file.table import TopicFileError

__all__ = ["TopicFileError", "export_topic", "import_topic", "import_topic_text", "sizes_of"]
