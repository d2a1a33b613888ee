"""The tasks that run by the clock. `migrate` installs them."""

from typing import NamedTuple

from django_q.models import Schedule

from crawler.control.slots import CLUSTER
from crawler.models import TaskKey


class PeriodicTask(NamedTuple):
    name: str
    task: str
    minutes: int
    cluster: str | None = None


ROUTINES = (
    PeriodicTask("Restart shifts that died", "crawler.tasks.keep_crawling", 1, CLUSTER),
    PeriodicTask("Learn from new decisions", "crawler.tasks.keep_up", 1),
    PeriodicTask("Check cameras", "crawler.tasks.check_cameras", 1),
    PeriodicTask("Place resources that have no place", "crawler.tasks.place_resources", 1),
    PeriodicTask("Check links", "crawler.tasks.check_links", 5),
    PeriodicTask("Read scans", "crawler.tasks.read_scans", 1),
    PeriodicTask("Ask the language model for drafts", "crawler.tasks.draft_finds", 1),
    PeriodicTask("Check sources", "crawler.tasks.watch_sources", 2),
    PeriodicTask("Look for fresh finds", "crawler.tasks.find_fresh", 15),
    PeriodicTask("Keep within bounds, and choose hubs to watch", "crawler.tasks.tidy", 60),
    PeriodicTask("Send the e-mail that is due", "crawler.tasks.send_due_mail", 5),
    PeriodicTask("Give resources their vectors", "crawler.tasks.keep_embedding", 1),
    PeriodicTask("Restart jobs that died", "crawler.tasks.tend_jobs", 1),
    PeriodicTask("Crawl from imported resources", "crawler.tasks.reread_imports", 1),
    PeriodicTask("Run saved queries and describe blocked articles", "crawler.tasks.search_again", 15),
)


def install_schedules(using: str = "default", **_: object) -> None:
    TaskKey.objects.using(using).get_or_create(pk=1)  # now, and not in some transaction that may be rolled back
    for routine in ROUTINES:
        fields = {"func": routine.task, "minutes": routine.minutes, "cluster": routine.cluster}
        Schedule.objects.using(using).update_or_create(
            name=routine.name, defaults=fields | {"schedule_type": Schedule.MINUTES}
        )
