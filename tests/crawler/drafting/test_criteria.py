import pytest

from crawler.topic_file.exporting import export_topic
from crawler.topic_file.importing import import_topic_text
from crawler.topic_file.table import TopicFileError


def test_criteria_travel_in_the_topic_file_and_their_loss_is_noted(topic):
    without = export_topic(topic)
    topic.criteria = 'UK only.\nNo "adverts".'
    written = export_topic(topic)
    assert import_topic_text(written)[0].criteria == topic.criteria
    loaded, notes = import_topic_text(without)
    assert loaded.criteria == ""
    assert f"settings.criteria is not in the file, so it is now empty. It was “{topic.criteria}”." in notes
    with pytest.raises(TopicFileError, match=r"settings\.criteria: .* at most 2000"):
        import_topic_text(written.replace("UK", "UK" * 1000))
