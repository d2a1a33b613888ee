"""A topic's keywords: the list, adding to it, and editing one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from canon.keywords import Role
from catalog.keywords import remove_keywords, set_role
from catalog.models import Keyword, Topic
from catalog.models.topic import MAX_KEYWORD_CHARS
from crawler import jobs
from crawler.control.described import goes_by_description
from crawler.models import Url
from crawler.services.list_import import add_listed_keywords
from crawler.views.base import address, finished_job, show, ticked, topic_page
from crawler.views.list_forms import LinesField, ListForm, PasteField
from crawler.views.rules import start_preview
from crawler.views.setup_wizard import guide, lacks_keywords

PER_PAGE = 100
ROLES = [(Role.CORE.value, "Core"), (Role.SUBJECT.value, "Subject")]


class KeywordsForm(ListForm):
    text = PasteField("Paste keywords, one on each line", "green roof\nliving roof")
    role = forms.ChoiceField(
        label="Add them as", choices=ROLES, help_text="Unless the list has a column named “role” that says otherwise."
    )


class WordsField(LinesField):
    def clean(self, value: Any) -> list[str]:
        words = super().clean(value)
        if any(len(word) > MAX_KEYWORD_CHARS for word in words):
            raise forms.ValidationError(f"Put each on a line of its own, of at most {MAX_KEYWORD_CHARS} characters.")
        return words


class KeywordForm(forms.ModelForm[Keyword]):
    aliases = WordsField("Aliases", rows=3, help_text="Other ways to write it, one on each line. They count as one.")

    class Meta:
        model = Keyword
        fields = ("text", "role", "aliases", "capitals_only")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # An exclusion is made on the Rules page, which first shows what it would remove.
        if self.instance.role != Role.EXCLUDE and isinstance(role := self.fields.get("role"), forms.ChoiceField):
            role.choices = ROLES


@topic_page()
def keyword_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    role = Role.CORE if lacks_keywords(topic) else Role.SUBJECT
    form = KeywordsForm(request.POST or None, request.FILES or None, initial={"role": role.value})
    if form.is_valid():
        job = jobs.start(
            topic,
            add_listed_keywords,
            "Adding keywords",
            user=request.user,
            files=form.lists(),
            shown_at=request.path,
            role=form.cleaned_data["role"],
        )
        return redirect(job)
    outcome = finished_job(request, topic, add_listed_keywords)
    keywords = topic.keywords.exclude(role=Role.EXCLUDE.value).order_by("role", "text")
    return show(
        request,
        topic,
        "curate/keywords.html",
        "Keywords",
        form=form,
        outcome=outcome,
        offer=outcome and outcome.result["changed"] and _offer_to_refetch(topic),
        page=Paginator(keywords.filter(text__icontains=_sought(request)), PER_PAGE).get_page(request.GET.get("page")),
        counts={label: keywords.filter(role=value).count() for value, label in ROLES},
        lacks_core=lacks_keywords(topic),
        by_description=goes_by_description(topic),
        has_finds=topic.resources.queued().exists(),
        guide=guide(topic, "curate:keywords"),
    )


@topic_page()
@require_POST
def preview_listed(request: HttpRequest, topic: Topic) -> HttpResponse:
    """The exclusions among a list of keywords."""
    if not (job := finished_job(request, topic, add_listed_keywords)):
        raise Http404
    return redirect(start_preview(request, topic, [("keyword", text) for text in job.result["exclusions"]]))


@topic_page()
@require_POST
def change_ticked(request: HttpRequest, topic: Topic) -> HttpResponse:
    keywords = topic.keywords.filter(pk__in=ticked(request))
    if not keywords.exists():
        messages.warning(request, "Tick some keywords first.")
    elif (role := request.POST.get("role", "")) in dict(ROLES):
        tell_changed(request, topic, f"Keywords made {role}: {set_role(topic, keywords, Role(role)):,}.")
    elif "remove" in request.POST:
        tell_changed(request, topic, f"Keywords removed: {remove_keywords(topic, keywords):,}.")
    return redirect(address("curate:keywords", topic))


@topic_page()
def edit_keyword(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    form = KeywordForm(request.POST or None, instance=get_object_or_404(topic.keywords, pk=pk))
    back = address("curate:keywords", topic)
    if form.is_valid():
        keyword = form.save()
        topic.revise()
        tell_changed(request, topic, f"“{keyword}” is saved.")
        return redirect(back)
    return show(request, topic, "curate/form.html", "Edit a keyword", form=form, back=back)


def tell_changed(request: HttpRequest, topic: Topic, sentence: str) -> None:
    messages.success(request, format_html("{} {}", sentence, _offer_to_refetch(topic)))


def _offer_to_refetch(topic: Topic) -> str:
    """The text of a find is stored, and is judged again unasked. That of a near miss is not."""
    if not (count := topic.urls.filter(state=Url.State.NEAR_MISS).count()):
        return ""
    offer = 'Near misses might pass now. <a href="{}">Look at them, or fetch them again ({})</a>.'
    return format_html(offer, address("curate:near-misses", topic), f"{count:,}")


def _sought(request: HttpRequest) -> str:
    return request.GET.get("q", "").strip()[:MAX_KEYWORD_CHARS]
