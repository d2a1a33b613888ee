"""A topic's settings, starting and pausing its crawl, and deleting it."""

from base64 import b64encode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from canon.kinds import KINDS
from catalog.logos import MAX_LOGO_BYTES, as_logo
from catalog.models import Topic
from catalog.models.editorial import MAX_PAGE_CHARS
from crawler import jobs
from crawler.control import state
from crawler.services.delete_topic import delete
from crawler.services.topic_files import load_topic_file
from crawler.views.base import address, show, topic_page
from crawler.views.editorial import MarkdownField
from crawler.views.setup_wizard import hindrance
from crawler.views.topic_files import TopicFileForm
from crawler.views.uploads import MEGABYTE, UploadField

SECTIONS = {
    "What visitors see": ("name", "description", "colour", "new_logo", "drop_logo", "show_thumbnails", "find_places"),
    "What counts as a find": ("min_core", "min_further", "webcam_threshold", "learned_aside", "criteria"),
    "Limits of the crawl": ("daily_pages", "max_queue", "max_distance", "archive_megabytes"),
}


class SettingsForm(forms.ModelForm[Topic]):
    description = MarkdownField(
        label="Introduction", max_length=MAX_PAGE_CHARS, required=False, help_text="Shown on the public home page."
    )
    new_logo = UploadField(
        label="Logo", megabytes=MAX_LOGO_BYTES // MEGABYTE, required=False, help_text="PNG, JPEG, GIF or WebP."
    )
    drop_logo = forms.BooleanField(label="Remove the logo", required=False)

    class Meta:
        model = Topic
        fields = [name for names in SECTIONS.values() for name in names if not name.endswith("_logo")]
        widgets = {"colour": forms.ColorInput, "criteria": forms.Textarea({"rows": 4})}

    def __init__(self, request: HttpRequest, topic: Topic) -> None:
        is_sent = "save" in request.POST
        super().__init__(request.POST if is_sent else None, request.FILES if is_sent else None, instance=topic)
        unused = {name for kind in KINDS.values() for name in kind.own_settings} - set(topic.traits.own_settings)
        for name in (*unused, *(() if topic.logo else ("drop_logo",))):
            del self.fields[name]

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[name] for name in names if name in self.fields] for title, names in SECTIONS.items()}

    def clean_new_logo(self) -> bytes:
        try:
            return as_logo(file.read()) if (file := self.cleaned_data["new_logo"]) else b""
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def save(self, commit: bool = True) -> Topic:
        if self.cleaned_data["new_logo"] or self.cleaned_data.get("drop_logo"):
            self.instance.logo = self.cleaned_data["new_logo"]
        return super().save(commit)


@topic_page()
def settings_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = SettingsForm(request, Topic.objects.get(pk=topic.pk))  # a copy, since a form alters it even if it is refused
    file_form = TopicFileForm(request.POST, request.FILES) if "upload" in request.POST else TopicFileForm()
    if form.is_valid():
        form.save()
        messages.success(request, "The settings are saved.")
        return redirect(request.path)
    if file_form.is_valid():
        job = jobs.start(
            topic,
            load_topic_file,
            "Loading the topic file",
            user=request.user,
            files=[file_form.cleaned_data["file"]],
            back=request.path,
            slug=topic.slug,
        )
        return redirect(job)
    logo = b64encode(topic.logo).decode()
    return show(request, topic, "curate/settings.html", "Settings", form=form, file_form=file_form, logo=logo)


@topic_page()
@require_POST
def start_or_pause(request: HttpRequest, topic: Topic) -> HttpResponse:
    if "start" in request.POST:
        start_crawl(request, topic)
    else:
        state.pause(topic)
        messages.success(request, f"The crawl of “{topic}” is paused.")
    here = request.POST.get("next", "")
    return redirect(here if here.startswith("/") and url_has_allowed_host_and_scheme(here, None) else "admin:index")


def start_crawl(request: HttpRequest, topic: Topic) -> None:
    if why := hindrance(topic):
        messages.error(request, f"“{topic}” was not started. {why}")
    else:
        state.start(topic)
        messages.success(request, f"The crawl of “{topic}” has started.")


@topic_page("catalog.delete_topic")
def confirm_deletion(request: HttpRequest, topic: Topic) -> HttpResponse:
    typed = request.POST.get("slug")
    if typed is not None and typed.strip().lower() == topic.slug.lower():
        back = address("curate:settings", topic)
        return redirect(jobs.start(topic, delete, f"Deleting “{topic}”", user=request.user, back=back))
    losses = {
        "Published resources": topic.resources.public().count(),
        "Awaiting review": topic.resources.queued().count(),
        "Decisions": topic.decisions.count(),
        "Pages fetched": state.crawl_of(topic).pages,
    }
    return show(request, topic, "curate/delete.html", "Delete this topic", losses=losses, is_wrong=typed is not None)
