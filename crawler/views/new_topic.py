"""The ways to a new topic: name one, load one that is shipped, or upload a topic file."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog.models import Topic
from catalog.models.topic import free_slug
from crawler import jobs
from crawler.control import state
from crawler.services.topic_files import load_shipped, load_topic_file, shipped_topics
from crawler.views import setup_wizard
from crawler.views.base import address, admin_page, show
from crawler.views.topic_files import TopicFileForm

ADD = "catalog.add_topic"


class NameForm(forms.ModelForm[Topic]):
    class Meta:
        model = Topic
        fields = ("name", "description", "kind")
        labels = {
            "name": "Name your topic",
            "description": "Describe it in a sentence",
            "kind": "What is to be collected?",
        }
        help_texts = {
            "name": "Visitors will see it. You can change it later.",
            "description": "Optional. Visitors will see it. With the sentence model, you can begin without keywords.",
        }
        widgets = {
            "name": forms.TextInput({"placeholder": "Such as: Green roofs"}),
            "description": forms.Textarea(
                {
                    "rows": 2,
                    "placeholder": "Such as: How to design, plant and look after roofs that are covered with plants.",
                }
            ),
            "kind": forms.RadioSelect,
        }

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Topic.objects.filter(name__iexact=name).exists():
            raise forms.ValidationError("There is already a topic of this name.")
        return name


@admin_page(ADD)
def new_topic(request: HttpRequest) -> HttpResponse:
    is_upload = "upload" in request.POST
    form = NameForm(None if is_upload else request.POST or None)
    file_form = TopicFileForm(request.POST, request.FILES) if is_upload else TopicFileForm()
    taken = set(Topic.objects.values_list("slug", flat=True))
    if form.is_valid():
        form.instance.slug = free_slug(form.instance.name, taken, "topic")
        form.instance.find_places = form.instance.traits.has_places
        state.crawl_of(topic := form.save())
        return redirect(address("curate:keywords", topic))
    if file_form.is_valid():
        files, back = [file_form.cleaned_data["file"]], request.path
        return redirect(jobs.start(None, load_topic_file, "Loading a topic", user=request.user, files=files, back=back))
    return show(
        request,
        None,
        "curate/new.html",
        "Start a topic",
        form=form,
        file_form=file_form,
        shipped=[topic for topic in shipped_topics().values() if topic.slug not in taken],
        guide=setup_wizard.before_naming(),
    )


@admin_page(ADD)
@require_POST
def choose_shipped(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in shipped_topics():
        raise Http404
    if topic := Topic.objects.filter(slug=slug).first():
        return redirect(address("curate:home", topic))
    title = f"Loading “{shipped_topics()[slug].name}”"
    return redirect(jobs.start(None, load_shipped, title, user=request.user, back=reverse("curate:new"), slug=slug))
