"""A curator at a browser, as far as Django's test client can be one."""

from html import unescape

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


class Curator:
    def __init__(self, client, run_tasks, slug=None):
        self.client, self._run_tasks, self._slug = client, run_tasks, slug
        self.at = ""

    def url(self, name, *more):
        return name if name.startswith("/") else reverse(f"curate:{name}", args=[self._slug, *more])

    def open(self, name, *more):
        return self._arrive(self.client.get(self.url(name, *more)), self.url(name, *more))

    def send(self, name, /, *more, **data):
        """Post a form, let the workers do what it asked for, and give the text of the page that it ends on."""
        reply = self.client.post(self.url(name, *more), data)
        self._run_tasks()
        return self._arrive(reply, self.url(name, *more))

    def _arrive(self, reply, url):
        self.at = url
        while reply.status_code == 302:
            self.at = reply.url
            reply = self.client.get(reply.url)
        assert reply.status_code == 200
        return unescape(reply.text)
