"""The page of broken links, site moves, revisited hubs and the archive."""

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from canon.urls import BadUrl
from catalog.models import Flag, Resource, Topic
from crawler import jobs
from crawler.models import Revisit
from crawler.services.move_site import move_site
from crawler.upkeep.site_moves import Move, preview
from crawler.views.base import address, show, topic_page

LINKS_ON_A_PAGE = 50
REWRITES_SHOWN = 10
HUBS_SHOWN = 10


class MoveForm(forms.Form):
    old = forms.CharField(label="Old address", widget=forms.TextInput({"placeholder": "old.example.org"}))
    new = forms.CharField(label="New address", widget=forms.TextInput({"placeholder": "https://example.org/archive"}))

    def move(self) -> Move | None:
        if not self.is_valid():
            return None
        try:
            return Move.typed(**self.cleaned_data)
        except BadUrl as error:
            self.add_error(None, str(error))
            return None


@topic_page()
def link_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = MoveForm(request.POST or (request.GET if "old" in request.GET else None))
    move = form.move()
    if move and request.method == "POST":
        title, back = f"Moving {move.old} to {move.new}", address("curate:links", topic)
        return redirect(jobs.start(topic, move_site, title, user=request.user, back=back, old=move.old, new=move.new))
    rewrites = preview(topic, move) if move else []
    public = topic.resources.public()
    counts = dict(public.values_list("health").annotate(Count("pk")).order_by())
    health = request.GET.get("health", "")
    is_flagged = Q(pk__in=Flag.objects.open().values("resource"))
    is_troubled = Q(health__in=[Resource.Health.DEAD, Resource.Health.UNVERIFIABLE]) | is_flagged
    listed = public.filter(Q(health=health) if health in Resource.Health.values else is_troubled)
    listed = listed.select_related("link_check").prefetch_related("flags")
    pages = Paginator(listed.order_by("health", "site", "pk"), LINKS_ON_A_PAGE)
    hubs = Revisit.objects.filter(url__topic=topic).order_by("interval", "pk")
    return show(
        request,
        topic,
        "curate/links.html",
        "Links",
        days=settings.KB_LINK_CHECK_DAYS,
        counts=[(value, label, counts.get(value, 0)) for value, label in Resource.Health.choices],
        health=health if health in Resource.Health.values else "",
        page=pages.get_page(request.GET.get("page")),
        form=form,
        move=move,
        rewrites=rewrites[:REWRITES_SHOWN],
        rewrite_count=len(rewrites),
        hubs=[(hub, hub.interval / 3600, hub.interval / 86400) for hub in hubs[:HUBS_SHOWN]],
        hub_count=hubs.count(),
        archives=[(use, use.size / 1e6) for use in topic.archives.order_by("machine")],
    )
