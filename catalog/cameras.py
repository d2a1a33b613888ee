"""The cameras that a resource shows in pages and replies, which include those of what was merged into it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.urls import reverse

from canon.cameras import CameraKind, series_of
from canon.players import hosted_player
from catalog.camera_edits import series_edited
from catalog.db.chunks import chunks
from catalog.models import Camera, Resource, Topic

_BEST_FIRST = [Camera.State.LIVE, Camera.State.UNCHECKED, Camera.State.STALE, Camera.State.OFFLINE]


def cameras_of(topic: Topic, ids: Iterable[int]) -> defaultdict[int, list[Camera]]:
    """By resource. A topic that has no cameras costs no query."""
    found = defaultdict(list)
    for some in chunks(ids if topic.shows_cameras else ()):
        for camera in Camera.objects.filter(resource__in=some):
            found[camera.resource_id].append(camera)
    return found


def states_of(topic: Topic, ids: Iterable[int]) -> dict[int, str]:
    """The state of each resource's best camera."""
    return best_states(ids if topic.shows_cameras else ())


def best_states(ids: Iterable[int]) -> dict[int, str]:
    rows: list[tuple[int, str]] = []
    for some in chunks(ids):
        rows += Camera.objects.filter(resource__in=some).values_list("resource", "state")
    return dict(sorted(rows, key=lambda row: -_rank(row[1])))


def foremost(cameras: Iterable[Camera]) -> Camera | None:
    """The camera that stands for its resource in a list."""
    return min(cameras, key=lambda camera: (_rank(camera.state), not camera.pictured_at), default=None)


def badge_of(resource: Resource) -> str:
    """The state that a list shows for a resource whose cameras were prefetched."""
    camera = foremost(resource.cameras.all())
    return camera.state if camera else ""


def played_as(camera: Camera) -> str:
    """Its kind. A link to YouTube or Twitch is a player, whatever it was entered as."""
    return CameraKind.PLAYER if hosted_player(camera.url) else camera.kind


def thumbnail_path(topic: Topic, camera: Camera) -> str | None:
    """It changes with the picture, so that no browser shows an old one."""
    if not camera.pictured_at:
        return None
    return f"{reverse('site:thumbnail', args=[topic.slug, camera.pk])}?{camera.pictured_at.timestamp():.0f}"


def thumbnail_response(cameras: QuerySet[Camera], pk: int) -> HttpResponse:
    """No shared cache may keep it, since its resource can be withdrawn."""
    if not (image := cameras.filter(pk=pk).values_list("thumbnail", flat=True).first()):
        raise Http404
    return HttpResponse(bytes(image), "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def lend_cameras(copy: Resource, keeper_id: int) -> list[int]:
    """Give the keeper those that it lacks, and say their keys. The copy keeps its own, in case it is separated."""
    known = list(Camera.objects.filter(resource=keeper_id).values_list("key", flat=True))
    by_hand = series_edited(Resource.objects.values_list("camera_edits", flat=True).get(pk=keeper_id))
    lent = [each for each in copy.cameras.exclude(key__in=known).defer(None) if series_of(each.url) not in by_hand]
    for camera in lent:
        camera.pk, camera.resource_id = None, keeper_id
    Camera.objects.bulk_create(lent)
    return [camera.key for camera in lent]


def recall_cameras(copy: Resource, keys: Collection[int]) -> None:
    """Reverse `lend_cameras`, but for those that another of the keeper's copies shows too."""
    keeper_id = copy.merged_into_id or 0
    shared = Camera.objects.filter(resource__merged_into=keeper_id).exclude(resource=copy).values_list("key", flat=True)
    Camera.objects.filter(resource=keeper_id, key__in=set(keys) - set(shared)).delete()


def _rank(state: str) -> int:
    return _BEST_FIRST.index(Camera.State(state))
