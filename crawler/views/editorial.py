"""The list of a topic's collections and pages, and the forms that describe them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.editorial import markdown
from catalog.editorial.collections import with_sizes
from catalog.models import Collection, InfoPage, Topic
from crawler.views.base import address, show, topic_page


class MarkdownField(forms.CharField):
    """Its limit is not told to the browser, which would cut a long paste short without a word."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("widget", forms.Textarea({"rows": 5}))
        super().__init__(**options)
        self.help_text = f"{self.help_text} {markdown.HELP}".strip()
        self.widget.attrs.pop("maxlength", None)

    def to_python(self, value: Any) -> str | None:
        return super().to_python(value and value.replace("\r\n", "\n"))


class EditorialForm(forms.ModelForm[Any]):
    def clean(self) -> None:
        model = type(self.instance)
        if not self.instance.pk and model.objects.filter(topic=self.instance.topic).count() >= model.MAX_IN_TOPIC:
            plural = model._meta.verbose_name_plural
            raise forms.ValidationError(f"A topic can have {model.MAX_IN_TOPIC} {plural}. Delete one first.")


class InfoPageForm(EditorialForm):
    class Meta:
        model = InfoPage
        fields = ("title", "text", "is_published", "is_in_header", "position")
        field_classes = {"text": MarkdownField}
        widgets = {"text": forms.Textarea({"rows": 16})}


class CollectionForm(EditorialForm):
    class Meta:
        model = Collection
        fields = ("title", "introduction", "is_published", "is_featured", "position")
        field_classes = {"introduction": MarkdownField}
        widgets = {"introduction": forms.Textarea({"rows": 5})}


@topic_page()
def overview(request: HttpRequest, topic: Topic) -> HttpResponse:
    collections, pages = with_sizes(topic.collections.all()), topic.info_pages.all()
    return show(request, topic, "curate/editorial.html", "Collections and pages", collections=collections, pages=pages)


@topic_page()
def edit_page(request: HttpRequest, topic: Topic, pk: int | None = None) -> HttpResponse:
    page = InfoPage(topic=topic) if pk is None else get_object_or_404(topic.info_pages, pk=pk)
    return _edit(request, InfoPageForm, page, "curate:info-page")


@topic_page()
def edit_collection(request: HttpRequest, topic: Topic, pk: int | None = None) -> HttpResponse:
    collection = Collection(topic=topic) if pk is None else get_object_or_404(topic.collections, pk=pk)
    return _edit(request, CollectionForm, collection, "curate:collection")


def _edit(
    request: HttpRequest, form_class: type[EditorialForm], row: InfoPage | Collection, url_name: str
) -> HttpResponse:
    topic, noun = row.topic, row._meta.verbose_name
    if row.pk and "delete" in request.POST:
        row.delete()
        messages.success(request, f"“{row}” is deleted.")
        return redirect(address("curate:editorial", topic))
    form = form_class(request.POST or None, instance=row)
    if form.is_valid():
        form.save()
        messages.success(request, f"“{row}” is {'published' if row.is_published else 'saved as a draft'}.")
        return redirect(address(url_name, topic, row.pk))
    title = f"Edit the {noun}" if row.pk else f"New {noun}"
    return show(request, topic, "curate/editorial_form.html", title, form=form, row=row, noun=noun)
