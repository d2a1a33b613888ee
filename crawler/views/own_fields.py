"""A topic's own fields: adding, ordering, changing and removing them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.models import OwnField, Topic
from catalog.moderation.own_fields import hide_field, put_in_order, save_field
from crawler import jobs
from crawler.services.own_fields import remove, update_values
from crawler.views.base import address, finished_job, show, topic_page
from crawler.views.own_field_forms import OwnFieldForm


@topic_page()
def field_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    fields = list(topic.own_fields.all())
    if "up" in request.POST:
        if at := next((at for at, own in enumerate(fields) if str(own.pk) == request.POST["up"]), 0):
            fields.insert(at - 1, fields.pop(at))
            put_in_order(fields)
        return redirect(request.path)
    form = OwnFieldForm(request.POST or None, instance=OwnField(topic=topic))
    if form.is_valid():
        save_field(form.instance)
        put_in_order([*fields, form.instance])
        messages.success(request, f"“{form.instance}” is added. Fill it in as you review, or on a resource’s page.")
        return redirect(request.path)
    return show(
        request,
        topic,
        "curate/own_fields.html",
        "Fields",
        form=form,
        fields=[(own, own.holders().count()) for own in fields],
        outcome=finished_job(request, topic, update_values) or finished_job(request, topic, remove),
    )


@topic_page()
def edit_field(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    own = get_object_or_404(topic.own_fields, pk=pk)
    title, back = own.name, address("curate:fields", topic)
    if "delete" in request.POST:
        if request.POST.get("sure") or not own.holders().exists():
            hide_field(own)
            doing = f"Removing “{own}”"
            return redirect(jobs.start(topic, remove, doing, user=request.user, shown_at=back, field_id=pk))
        messages.error(request, "Nothing was removed. Resources have values in this field, so tick the box first.")
        return redirect(request.path)
    has_choices = own.has_choices
    form = OwnFieldForm(request.POST or None, instance=own)
    if not form.is_valid():
        return show(request, topic, "curate/own_field.html", title, form=form, back=back, has_choices=has_choices)
    save_field(own, form.replacements)
    if form.changes_values:
        job = jobs.start(
            topic,
            update_values,
            f"Changing “{own}”",
            user=request.user,
            shown_at=back,
            field_id=pk,
            replacements=form.replacements,
        )
        return redirect(job)
    messages.success(request, f"“{own}” is saved.")
    return redirect(f"{request.path}#choices" if "up" in request.POST else back)
