"""A topic's file, uploaded and downloaded."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from catalog.models import Topic
from crawler.topic_file import export_topic
from crawler.topic_file.importing import MAX_FILE_BYTES
from crawler.views.base import topic_page
from crawler.views.uploads import MEGABYTE, UploadField


class TopicFileForm(forms.Form):
    file = UploadField(label="Topic file", megabytes=MAX_FILE_BYTES // MEGABYTE, help_text="It ends in .toml.")


@topic_page()
def download(request: HttpRequest, topic: Topic) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{topic.slug}.toml")}
    return HttpResponse(export_topic(topic), content_type="application/toml; charset=utf-8", headers=headers)
