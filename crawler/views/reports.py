"""The page of a topic's reports, and of who gets its e-mail."""

from datetime import timedelta
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from catalog.exchange.safe_csv import csv_download
from catalog.models import Topic
from catalog.reports import HEADER, report
from crawler import jobs
from crawler.models import Recipient
from crawler.services import mail
from crawler.views.base import LOOK, address, show, topic_page

DAY_INPUT = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class PeriodForm(forms.Form):
    first = forms.DateField(label="From", required=False, widget=DAY_INPUT)
    last = forms.DateField(label="To", required=False, widget=DAY_INPUT)
    with_queue = forms.BooleanField(label="Count the review queue too", required=False)

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            raise forms.ValidationError("The period ends before it begins.")


class RecipientForm(forms.ModelForm[Recipient]):
    class Meta:
        model = Recipient
        fields = ["email", "weekly", "stalls"]


@topic_page(LOOK)
def reports(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = PeriodForm(request.GET)
    counted = report(topic, **form.cleaned_data) if form.is_valid() else None
    if counted and "csv" in request.GET:
        days = [str(day) for day in (form.cleaned_data["first"], form.cleaned_data["last"]) if day]
        file = csv_download("-".join([topic.slug, "report", *days]), HEADER, counted.rows())
        return HttpResponse(file.getvalue(), headers=dict(file.headers))
    return show(
        request,
        topic,
        "curate/reports.html",
        "Reports",
        form=form,
        report=counted,
        periods=_periods(),
        recipients=topic.recipients.all(),
        recipient_form=RecipientForm(),
        can_send=bool(settings.KB_EMAIL_URL),
    )


@topic_page()
@require_POST
def add_recipient(request: HttpRequest, topic: Topic) -> HttpResponse:
    """Giving an address again changes what it gets."""
    form = RecipientForm(request.POST)
    if form.is_valid():
        wishes = {name: form.cleaned_data[name] for name in ("weekly", "stalls")}
        recipient, _ = topic.recipients.update_or_create(email=form.cleaned_data["email"].lower(), defaults=wishes)
        messages.success(request, f"{recipient} is on the list.")
    else:
        messages.error(request, f"“{request.POST.get('email', '')[:100]}” is not an e-mail address.")
    return redirect(address("curate:reports", topic))


@topic_page()
@require_POST
def recipient(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    chosen, page = get_object_or_404(topic.recipients, pk=pk), address("curate:reports", topic)
    if "send" in request.POST:
        return redirect(jobs.start(topic, mail.send_now, f"Writing to {chosen}", user=request.user, back=page, pk=pk))
    chosen.delete()
    messages.success(request, f"{chosen} will get no more e-mail about this topic.")
    return redirect(page)


def _periods() -> dict[str, str]:
    today = timezone.localdate()
    end = today.replace(month=today.month - (today.month - 1) % 3, day=1) - timedelta(days=1)
    periods = {
        "The last 7 days": {"first": today - timedelta(days=6)},
        "The last 30 days": {"first": today - timedelta(days=29)},
        "Last quarter": {"first": end.replace(month=end.month - 2, day=1), "last": end},
        "This year": {"first": today.replace(month=1, day=1)},
        "All time": {},
    }
    return {name: urlencode(days) for name, days in periods.items()}
